"""Walking, copying and emptying a store's folders. No link is ever followed."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError

_PIECE_BYTES = 1 << 20


def require_within_reach(name: str) -> None:
    """Raises UsageError if a path inside a store's folder is too deep or too long to copy."""
    if name.count("/") >= limits.STORE_DEPTH:
        excess = f"is deeper than the limit of {limits.STORE_DEPTH} levels"
    elif len(os.fsencode(name)) > limits.STORE_PATH_BYTES:
        excess = f"is longer than the limit of {limits.STORE_PATH_BYTES:,} bytes"
    else:
        return
    raise UsageError(
        f"a path that the store made {excess}, so memsuite cannot keep copies of it. It starts "
        f"{name[:40]!r}. Have the adapter use fewer folders or shorter names, and keep fixed "
        "files in {cache}."
    )


def walk(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    """All that lies below a folder. Each folder comes before it is opened."""
    top = os.path.join(folder, "")
    waiting = [] if os.path.islink(folder) else [top]
    while waiting:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                require_within_reach(entry.path.removeprefix(top))
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def bytes_held(found: os.stat_result) -> int:
    """The holes of a sparse file take no room."""
    return min(found.st_size, found.st_blocks * 512)


def copy_file(source: Path | str, destination: Path | str) -> None:
    """Copies a file with its mode and times. Links stay links, and sparse files stay sparse."""
    found = os.lstat(source)
    if not stat.S_ISREG(found.st_mode) or found.st_size - bytes_held(found) < _PIECE_BYTES:
        shutil.copy2(source, destination, follow_symlinks=False)
        return
    with open(source, "rb", buffering=0) as old, open(destination, "xb") as new:
        for start, length in _pieces_of_data(old.fileno()):
            new.seek(start)
            new.write(os.pread(old.fileno(), length, start))
        new.truncate(found.st_size)
    shutil.copystat(source, destination)


def is_same(one: str, other: str) -> bool:
    """Whether two plain files have the same mode and content."""
    ours, theirs = os.lstat(one), os.lstat(other)
    is_alike = (ours.st_mode, ours.st_size) == (theirs.st_mode, theirs.st_size)
    if not is_alike or not stat.S_ISREG(ours.st_mode):
        return False
    with open(one, "rb", buffering=0) as first, open(other, "rb", buffering=0) as second:
        files = first.fileno(), second.fileno()
        return all(
            os.pread(files[0], length, start) == os.pread(files[1], length, start)
            for start, length in {piece for file in files for piece in _pieces_of_data(file)}
        )


def _pieces_of_data(file: int) -> Iterator[tuple[int, int]]:
    end = 0
    while True:
        try:
            start = os.lseek(file, end, os.SEEK_DATA)
        except OSError as error:
            if error.errno == errno.ENXIO:
                return
            raise
        end = os.lseek(file, start, os.SEEK_HOLE)
        yield from ((at, min(_PIECE_BYTES, end - at)) for at in range(start, end, _PIECE_BYTES))


def copy_folder(source: Path, destination: Path) -> None:
    """Copy what `destination` lacks. Sockets and pipes stay out."""
    if source.is_symlink() or destination.is_symlink() or not source.is_dir():
        return
    destination.mkdir(parents=True, exist_ok=True)
    destination.chmod(source.stat().st_mode | stat.S_IRWXU)
    top, linked = os.path.join(source, ""), tuple[str, ...]()
    for entry in walk(source):
        copy = f"{destination}/{entry.path.removeprefix(top)}"
        if copy.startswith(linked):
            continue
        if not entry.is_dir(follow_symlinks=False):
            if (entry.is_symlink() or entry.is_file()) and not os.path.lexists(copy):
                copy_file(entry.path, copy)
        elif os.path.islink(copy):
            linked += (f"{copy}/",)
        else:
            Path(copy).mkdir(exist_ok=True)
            os.chmod(copy, entry.stat().st_mode | stat.S_IRWXU)


def empty_folder(folder: Path) -> None:
    """Leaves an empty folder, even if a link or a file has replaced it."""
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(stat.S_IRWXU)
    found = []
    for entry in walk(folder):
        found.append(entry)
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, stat.S_IRWXU)
    for entry in reversed(found):
        (os.rmdir if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
