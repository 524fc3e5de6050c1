"""The checkout that `init` runs in: its packages, and the adapter's source."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from memsuite_core.install.roots import repository_of
from memsuite_core.util import limits
from memsuite_core.util.files.text import searchable_text, settings_text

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


def text_of(file: Path) -> str:
    """The file's text. It only supports a guess, so an unreadable file counts as empty."""
    return searchable_text(file, limits.YAML_BYTES)


def settings_of(file: Path) -> str:
    return settings_text(file, limits.YAML_BYTES)


def words_of(command: str | Sequence[str] | None) -> list[str]:
    try:
        return shlex.split(command) if isinstance(command, str) else list(map(str, command or ()))
    except ValueError:
        return []


def adapter_files(folder: Path, adapter: str | None, command: Sequence[str]) -> list[Path]:
    names = [adapter.rpartition(":")[0]] if adapter else command
    return [(folder / name).resolve() for name in names if os.path.isfile(folder / name)]


def _may_hold_source(entry: Path) -> bool:
    if entry.name.startswith(".") or entry.name in _NOT_SOURCE or entry.is_symlink():
        return False
    return os.path.isdir(entry) and not os.path.exists(entry / "pyvenv.cfg")
