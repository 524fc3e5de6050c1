"""Copies of one folder. In a large one, taking and restoring a copy cost only what has changed."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from memsuite_core.store.folders import (
    bytes_held,
    copy_file,
    empty_folder,
    is_same,
    require_within_reach,
)
from memsuite_core.store.watcher import Changes, Watcher
from memsuite_core.util import limits


@dataclass(eq=False, slots=True)
class Saved:
    path: str
    users: int = 0


@dataclass(eq=False, slots=True)
class Version:
    """A file, link or folder, for as long as it is known not to have changed."""

    found: os.stat_result
    saved: Saved | None = None

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.found.st_mode)

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.found.st_mode) or stat.S_ISLNK(self.found.st_mode)

    def holds_the_same_as(self, other: "Version") -> bool:
        return (self.is_folder and other.is_folder) or bool(
            self.saved and self.saved is other.saved
        )


Listing = Mapping[str, Version]
"""Each version by its path from the folder. The folder's own path is empty."""


_ALL = Changes({""}, set())


class Mirror:
    def __init__(self, folder: Path, saved: Path) -> None:
        self.folder = folder
        self._saved = saved
        self._numbers = count()
        self._now: dict[str, Version] = {}
        self._last_saved: dict[str, Saved] = {}
        self._watcher: Watcher | None = None
        self._may_watch = True

    @property
    def is_watched(self) -> bool:
        return self._watcher is not None

    def look(self) -> Listing:
        if self._watcher:
            self._scan(self._watcher.take())
        if not self._watcher:  # which the scan may have closed
            self._scan(_ALL)
            if self._may_watch and self._is_large():
                with suppress(OSError):
                    self._watcher = Watcher()
                    self._scan(_ALL)
                self._may_watch = False
        return self._now

    def save(self) -> Listing:
        """Saves a copy of what `look` has just found, without sockets and pipes."""
        self._saved.mkdir(parents=True, exist_ok=True)
        copy = {name: each for name, each in self._now.items() if each.is_folder or each.is_file}
        for name, version in copy.items():
            if version.is_file:
                if not (version.saved and version.saved.users):
                    version.saved = self._last_saved[name] = self._save_file(name)
                version.saved.users += 1
        return copy

    def discard(self, copy: Listing) -> None:
        for saved in filter(None, (version.saved for version in copy.values())):
            saved.users -= 1
            if not saved.users:
                os.unlink(saved.path)

    def restore(self, copy: Listing) -> None:
        now = self._look_for_restoring()
        changed = [name for name, each in now.items() if copy.get(name) is not each]
        for name in sorted(filter(None, changed), reverse=True):
            if name not in copy or not now[name].holds_the_same_as(copy[name]):
                (os.rmdir if now.pop(name).is_folder else os.unlink)(self._path(name))
        missing = [name for name in copy if name not in now]
        self._put_back(copy, missing)
        touched = [*changed, *missing]
        for name in {*touched, *map(os.path.dirname, touched)} & copy.keys():
            version = now[name] = copy[name]
            if version.is_folder:
                os.chmod(self._path(name), version.found.st_mode | stat.S_IRWXU)
            self._set_times(name, version)
        if self._watcher:
            self._watcher.take()  # those were this method's own writes

    def restore_missing(self, copy: Listing) -> int:
        """Returns how many files were put back."""
        now = self._look_for_restoring()
        return self._put_back(copy, [name for name in copy if name not in now])

    @contextmanager
    def keeping_times(self) -> Iterator[None]:
        before = dict(self.look())
        try:
            yield
        finally:
            for name, version in self.look().items():
                was = before.get(name, version)
                if was is not version and was.found.st_mtime_ns != version.found.st_mtime_ns:
                    self._set_times(name, was)
                    version.found = os.lstat(self._path(name))

    def close(self) -> None:
        """Stops watching. From then on, every file counts as changed."""
        self._may_watch = False
        if self._watcher:
            self._watcher.close()
            self._watcher = None

    def _save_file(self, name: str) -> Saved:
        """Reuses the last saved copy if it is equal: two seedings write the same fixed files."""
        earlier = self._last_saved.get(name)
        if self._watcher and earlier and earlier.users and is_same(earlier.path, self._path(name)):
            return earlier
        saved = Saved(f"{self._saved}/{next(self._numbers)}")
        copy_file(self._path(name), saved.path)
        return saved

    def _look_for_restoring(self) -> dict[str, Version]:
        if "" not in self.look():
            empty_folder(self.folder)
            self._scan(_ALL)
        return self._now

    def _put_back(self, copy: Listing, names: Iterable[str]) -> int:
        files = 0
        for name in sorted(names):
            parent, version = self._now.get(os.path.dirname(name)), copy[name]
            if not parent or not parent.is_folder:
                continue
            if version.saved:
                copy_file(version.saved.path, self._path(name))
                self._set_times(name, version)
                files += 1
            else:
                os.mkdir(self._path(name), stat.S_IMODE(version.found.st_mode) | stat.S_IRWXU)
                self._watch(name)
            self._now[name] = version
        return files

    def _scan(self, changes: Changes) -> None:
        changed = changes.within
        if "" in changed or not self._is_same_folder():
            changed = {""}
        tops = {name for name in changed if changed.isdisjoint(_folders_above(name))}
        folders = tuple(
            os.path.join(n, "") for n in tops if n in self._now and self._now[n].is_folder
        )
        for name in [n for n in self._now if n.startswith(folders)] if folders else ():
            del self._now[name]
        for name in tops:
            self._now.pop(name, None)
            self._add(name)
        for name in {*changes.folders, *map(os.path.dirname, tops)} & self._now.keys():
            self._add(name, with_contents=False)

    def _add(self, name: str, with_contents: bool = True) -> None:
        require_within_reach(name)
        path = self._path(name)
        with suppress(FileNotFoundError, NotADirectoryError):
            version = Version(os.lstat(path))
            if name or version.is_folder:
                self._now[name] = version
            if version.is_folder:
                if ~version.found.st_mode & stat.S_IRWXU:
                    os.chmod(path, version.found.st_mode | stat.S_IRWXU)
                self._watch(name)
                for inner in os.listdir(path) if with_contents else ():
                    self._add(f"{name}/{inner}" if name else inner)
            elif version.found.st_nlink > 1:
                self.close()  # a write under one of its names is not reported for the others

    def _watch(self, name: str) -> None:
        try:
            if self._watcher:
                self._watcher.add(self._path(name), name)
        except OSError:
            self.close()

    def _is_same_folder(self) -> bool:
        """Whether the path still names the watched folder. A watch follows a moved folder."""
        with suppress(OSError, KeyError):
            return os.path.samestat(os.lstat(self.folder), self._now[""].found)
        return False

    def _is_large(self) -> bool:
        held = sum(bytes_held(each.found) for each in self._now.values())
        return len(self._now) > limits.UNWATCHED_FILES or held > limits.UNWATCHED_BYTES

    def _set_times(self, name: str, to: Version) -> None:
        times = to.found.st_atime_ns, to.found.st_mtime_ns
        os.utime(self._path(name), ns=times, follow_symlinks=False)

    def _path(self, name: str) -> str:
        return f"{self.folder}/{name}" if name else str(self.folder)


def changed_files(before: Listing, after: Listing) -> set[str]:
    """The plain files of one saved copy that an earlier one lacks, or has with other content."""

    def is_unchanged(name: str, now: Saved) -> bool:
        was = before[name].saved if name in before else None
        return was is not None and (was is now or is_same(was.path, now.path))

    return {
        name
        for name, version in after.items()
        if version.saved and stat.S_ISREG(version.found.st_mode)
        if not is_unchanged(name, version.saved)
    }


def _folders_above(name: str) -> Iterator[str]:
    while name:
        name = os.path.dirname(name)
        yield name
