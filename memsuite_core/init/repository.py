"""The checkout that `init` runs in: the folders that may hold its packages."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memsuite_core.install.roots import repository_of

_DEEPEST_PACKAGE = 4
_MOST_FOLDERS = 5000
_NOT_SOURCE = {"node_modules", "site-packages", "build", "dist", "target", "__pycache__"}


def up_to_root(folder: Path) -> list[Path]:
    root = repository_of(folder)
    return [each for each in (folder, *folder.parents) if each.is_relative_to(root)]


def folders_below(root: Path) -> Iterator[Path]:
    """The folders that may hold a package, the outermost first."""
    found = [root]
    for number, folder in enumerate(found):
        if number == _MOST_FOLDERS:
            return
        yield folder
        if len(folder.parts) - len(root.parts) < _DEEPEST_PACKAGE:
            with suppress(OSError):
                found += sorted(filter(_may_hold_source, folder.iterdir()))


def relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def _may_hold_source(entry: Path) -> bool:
    if entry.name.startswith(".") or entry.name in _NOT_SOURCE or entry.is_symlink():
        return False
    return os.path.isdir(entry) and not os.path.exists(entry / "pyvenv.cfg")
