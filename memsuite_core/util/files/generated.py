"""Generated files: how the disk differs from them, and making it match.

Each holds a mark. A file without the mark is the user's, and is neither replaced nor removed.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.writing import write_whole

_COMMENTS = {".html": "<!-- {} -->", ".svg": "<!-- {} -->", ".css": "/* {} */", ".js": "// {}"}
_MOST_PATHS_NAMED = 10


def last_line(path: Path, mark: str) -> str:
    """The marking comment. It names the file, so a renamed copy counts as the user's."""
    name = path.as_posix().replace("--", "-%2D")  # a comment in XML may not hold two hyphens
    return _COMMENTS[path.suffix].format(f"{name}: {mark}")


@dataclass(frozen=True)
class Generated:
    files: Mapping[Path, bytes]
    mark: str
    folder: Path
    """No link in it is followed. A file in it that is no longer generated is removed."""
    edited: Collection[Path] = ()
    """Those of `files` that have no mark, because the user writes or sets their content too."""

    def differences(self) -> dict[Path, str]:
        changed = {path: how for path in self.files if (how := self._difference(path))}
        changed |= self._obstacles()
        return changed | dict.fromkeys(self._strays(), "is stray: nothing generates it")

    def write(self) -> tuple[list[Path], list[Path]]:
        """Returns the files that were written, and those that were removed."""
        self._require_own_paths()
        strays = self._strays()
        for path in strays:
            path.unlink()
        changed = [path for path in self.files if self._difference(path)]
        for path in changed:
            write_whole(path, self.files[path])
        return changed, strays

    def _require_own_paths(self) -> None:
        if not (found := dict(self._obstacles())):
            return
        lines = [f"{path}: {why}." for path, why in found.items()][:_MOST_PATHS_NAMED]
        if more := len(found) - len(lines):
            lines.append(f"The same holds for {more} more.")
        advice = "Nothing was written. Move away what is yours, or delete it if memsuite wrote it."
        raise UsageError("\n".join([*lines, advice]))

    def _obstacles(self) -> Iterator[tuple[Path, str]]:
        for path in (each for each in self.files if each not in self.edited):
            folders = [each for each in path.parents[::-1] if each.is_relative_to(self.folder)]
            if link := next(filter(Path.is_symlink, [*folders, path]), None):
                yield link, "this is a link, and memsuite writes through none"
            elif file := next(filter(Path.is_file, path.parents), None):
                yield file, "this is a file, and memsuite needs a folder here"
            elif path.exists() and not (path.is_file() and self._may_replace(path)):
                yield path, "memsuite would replace this, but it lacks memsuite's mark"

    def _may_replace(self, path: Path) -> bool:
        """True if the file has the mark, or differs from the new one only in lacking it."""
        found, mark = path.read_bytes(), self.mark.encode()
        unmarked = [line for line in self.files[path].splitlines() if mark not in line]
        return mark in found or found.splitlines() == unmarked

    def _difference(self, path: Path) -> str | None:
        if not path.is_file():
            return "is missing"
        found, wanted = path.read_bytes(), self.files[path]
        if found == wanted:
            return None
        pairs = enumerate(zip_longest(found.split(b"\n"), wanted.split(b"\n")), start=1)
        return f"differs at line {next(line for line, (a, b) in pairs if a != b)}"

    def _strays(self) -> list[Path]:
        paths = (Path(folder, name) for folder, _, names in os.walk(self.folder) for name in names)
        return sorted(path for path in paths if path not in self.files and self._names_itself(path))

    def _names_itself(self, path: Path) -> bool:
        if path.suffix not in _COMMENTS or path.is_symlink() or not path.is_file():
            return False
        line = os.fsencode(last_line(path, self.mark))
        return os.access(path, os.R_OK) and line in path.read_bytes()
