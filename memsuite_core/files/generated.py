"""Generated files: how the disk differs from them, and making it match."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from memsuite_core.errors import UsageError
from memsuite_core.files.atomic import write_whole


@dataclass(frozen=True)
class Generated:
    files: Mapping[Path, bytes]
    owned: Path
    """A folder that holds nothing but generated files."""

    def differences(self) -> dict[Path, str]:
        changed = {path: how for path in self.files if (how := self._difference(path))}
        return changed | dict.fromkeys(self._strays(), "is stray: nothing generates it")

    def write(self) -> tuple[list[Path], list[Path]]:
        """Returns the files that were written, and those that were removed."""
        strays = self._strays()
        for path in strays:
            path.unlink()
        for folder, _, _ in os.walk(self.owned, topdown=False):
            if not os.listdir(folder):
                os.rmdir(folder)
        changed = [path for path in self.files if self._difference(path)]
        for path in changed:
            write_whole(path, self.files[path])
        return changed, strays

    def _difference(self, path: Path) -> str | None:
        if not path.is_file():
            return "is missing"
        found, wanted = path.read_bytes(), self.files[path]
        if found == wanted:
            return None
        pairs = enumerate(zip_longest(found.split(b"\n"), wanted.split(b"\n")), start=1)
        return f"differs at line {next(line for line, (a, b) in pairs if a != b)}"

    def _strays(self) -> list[Path]:
        """A link is always one, so that nothing is written or removed through it."""
        if self.owned.is_symlink():
            raise UsageError(f"{self.owned}: this is a link. Replace it with a folder.")
        paths = (
            Path(folder, name)
            for folder, folders, names in os.walk(self.owned)
            for name in folders + names
        )
        return sorted(
            path for path in paths if path.is_symlink() or not (path.is_dir() or path in self.files)
        )
