"""Files that are written whole or not at all, and by one run at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.streams import descriptor_of, write_to


@contextmanager
def writing_to(name: Path | str) -> Iterator[None]:
    """Turns a failed write into a UsageError that names the file."""
    try:
        yield
    except OSError as error:
        raise UsageError(f"{name}: cannot write it: {error.strerror}.") from None


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step. On any failure the old file stays as it was."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    with writing_to(path):
        if (descriptor := descriptor_of(path)) is not None:
            write_to(descriptor, data)
        elif is_stream(path):
            with path.open("wb", buffering=0) as stream:
                write_to(stream.fileno(), data)
        else:
            _replace(Path(os.path.realpath(path)), data)


def is_stream(path: Path) -> bool:
    """True for a pipe, a device or an open descriptor. These are never read or replaced."""
    return descriptor_of(path) is not None or (path.exists() and not path.is_file())


def require_writable(path: Path, shown: str | None = None) -> None:
    """Refuses a path that cannot be written, before the work that would fill it."""
    if path.is_dir():
        raise UsageError(f"{path}: this is a folder. Name a file to write.")
    if is_stream(path) and path.exists():
        return
    folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    if is_stream(path) or not folder.is_dir() or not os.access(folder, os.W_OK):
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


@contextmanager
def locked_for_update(path: Path) -> Iterator[None]:
    """The lock is on the file's folder, since each write puts a new file in the old one's place."""
    with ExitStack() as held:
        if not is_stream(path):
            folder = Path(os.path.realpath(path)).parent
            with writing_to(path):
                folder.mkdir(parents=True, exist_ok=True)
                held.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
