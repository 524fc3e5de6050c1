"""The folders around a store's own, into which a name with `../` leads."""

import os
from collections.abc import Iterator
from pathlib import Path

from memsuite_core.store.folders import copy_file, copy_folder, empty_folder, walk
from memsuite_core.store.state import StoreState

_Listing = dict[Path, tuple[int, int]]


class Surroundings:
    def __init__(self, state: StoreState) -> None:
        self._state = state
        self._own = {state.store, state.private, state.scratch}
        self._levels = [f for f in state.store.parents if f.is_relative_to(state.outermost)]
        self._watched: _Listing = {}
        self._earlier: list[str] = []

    def clear(self) -> None:
        for path in self._strays():
            if path.is_dir() and not path.is_symlink():
                empty_folder(path)
                path.rmdir()
            else:
                path.unlink()
        self._earlier = []
        self._watch()

    def plant_decoys(self, name: str) -> None:
        """At each level, a copy of what the store keeps under this name, for an erase to find."""
        self._earlier = self.changes()
        folders = (self._state.store, self._state.private)
        for model in [Path(e.path) for folder in folders for e in walk(folder) if name in e.name]:
            for level in self._levels:
                decoy = level / model.name[model.name.index(name) :]
                if model.is_dir():
                    copy_folder(model, decoy)
                elif model.is_file() and not decoy.exists():
                    copy_file(model.resolve(), decoy)
        self._watch()

    def changes(self) -> list[str]:
        """What changed around the store, as phrases with paths relative to its folder."""
        before, now = self._watched, self._listing()
        made, removed = now.keys() - before.keys(), before.keys() - now.keys()
        changed = {path for path in now.keys() & before.keys() if now[path] != before[path]}
        # A folder's time changes with its contents, so report it only if nothing else explains it.
        touched = {path for path in changed if path.is_dir()}
        found = {
            "made": {path for path in made if path.parent not in made},
            "removed": {path for path in removed if path.parent not in removed},
            "changed": changed - touched,
            "made and removed a file in": touched - {path.parent for path in made | removed},
        }
        return self._earlier + [
            f"{verb} store/{os.path.relpath(path, self._state.store)}"
            for verb, paths in found.items()
            for path in sorted(paths)
        ]

    def _watch(self) -> None:
        """Sets every file time to zero, so that any change shows despite a coarse clock."""
        for path in self._listing():
            os.utime(path, (0, 0), follow_symlinks=False)
        self._watched = self._listing()

    def _listing(self) -> _Listing:
        strays = list(self._strays())
        inner = (Path(entry.path) for stray in strays for entry in walk(stray))
        stats = {path: path.lstat() for path in (*self._standing(), *strays, *inner)}
        return {path: (stat.st_size, stat.st_mtime_ns) for path, stat in stats.items()}

    def _strays(self) -> Iterator[Path]:
        for level in self._standing():
            yield from sorted(set(level.iterdir()) - self._own - set(self._levels))

    def _standing(self) -> list[Path]:
        """The folders above the store that still exist. An erase may have removed some."""
        return [level for level in self._levels if level.is_dir()]
