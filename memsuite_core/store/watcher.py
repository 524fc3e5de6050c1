"""Asks Linux which files were written. A file's times would miss a write through `mmap`."""

import os
import sys
from typing import NamedTuple


class Changes(NamedTuple):
    within: set[str]
    """Paths at or below which anything may have changed. The empty path is the top folder."""
    folders: set[str]
    """Folders of which only the mode or the times have changed."""


class Watcher:
    """Raises OSError where there is no inotify, or this user has reached its limit."""

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise OSError("only Linux has inotify")
        # It is slow to load, and only a large store needs it.
        from inotify_simple import INotify, flags, masks

        self._inotify, self._flags = INotify(), flags
        self._self_gone = flags.DELETE_SELF | flags.MOVE_SELF
        reads = flags.ACCESS | flags.OPEN | flags.CLOSE_NOWRITE
        self._writes = masks.ALL_EVENTS & ~reads
        self._names: dict[int, str] = {}

    def add(self, folder: str, name: str) -> None:
        self._names[self._inotify.add_watch(folder, self._writes)] = name

    def take(self) -> Changes:
        changes = Changes(set(), set())
        while events := self._inotify.read(timeout=0):
            for event in events:
                folder = self._names.get(event.wd, "")
                path = os.path.join(folder, event.name) if event.name else folder
                if event.mask & self._flags.Q_OVERFLOW:
                    changes.within.add("")
                elif event.mask == self._flags.ATTRIB | self._flags.ISDIR:
                    changes.folders.add(path)
                elif event.name or event.mask & self._self_gone:
                    changes.within.add(path)
        return changes

    def close(self) -> None:
        self._inotify.close()
