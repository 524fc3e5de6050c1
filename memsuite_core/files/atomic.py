"""Files that are written whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path

from memsuite_core.errors import UsageError


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step. On any failure the old file stays as it was."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device cannot be replaced
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise UsageError(f"{path}: cannot write it: {error.strerror}.") from None


def require_writable(path: Path, shown: str | None = None) -> None:
    """Refuse a hopeless output path before the work that would fill it."""
    if path.is_dir():
        raise UsageError(f"{path}: this is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        return
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UsageError(f"{shown or path}: cannot write in {folder}. Choose another path.")


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
