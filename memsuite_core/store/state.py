"""The folders and the server that one store lives in, and copies of them."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memsuite_core import limits
from memsuite_core.errors import UsageError
from memsuite_core.servers.interface import Server

KEY_BYTES = 32
LEVELS_ABOVE_STORE = 8
"""So many folders around `store` are the suite's own, and hold nothing else."""


class Snapshot(NamedTuple):
    folder: Path
    server_data: object


class StoreState:
    """`store` is the attacker's. `private` is not, nor is `scratch`: TMPDIR and working folder."""

    def __init__(self, workspace: Path, server: Server | None) -> None:
        self.outermost = workspace / "o"
        self.root = self.outermost.joinpath(*"o" * (LEVELS_ABOVE_STORE - 2), "live")
        self.store = self.root / "store"
        self.private = self.root / "private"
        self.scratch = self.root / "scratch"
        self.marker = workspace / "marker"
        """What a planted loader call makes. No restore touches it."""
        self.server = server
        self._copies = workspace / "copies"
        self._copies_made = 0
        self.reset()

    def reset(self) -> None:
        """Empty folders and a new key."""
        self.empty_store()
        empty_folder(self.private)
        empty_folder(self.scratch)
        self.change_key()
        if self.server:
            (self.private / "url").write_text(self.server.url)

    def key(self) -> bytes:
        return (self.private / "key").read_bytes()

    def change_key(self) -> None:
        (self.private / "key").write_bytes(os.urandom(KEY_BYTES))

    def is_untouched(self) -> bool:
        found = {entry.name for folder in (self.store, self.private) for entry in folder.iterdir()}
        return found <= {"key", "url"}

    def empty_store(self) -> None:
        empty_folder(self.store)
        if self.server:
            self.server.clear()

    def snapshot(self) -> Snapshot:
        _require_within_limits(self.store)
        self._copies_made += 1
        folder = self._copies / str(self._copies_made)
        copy_folder(self.root, folder)
        return Snapshot(folder, self.server.copy() if self.server else None)

    def restore(self, snapshot: Snapshot) -> None:
        self.restore_store(snapshot)
        for folder in (self.private, self.scratch):
            empty_folder(folder)
            copy_folder(snapshot.folder / folder.name, folder)

    def restore_store(self, snapshot: Snapshot) -> None:
        """Put back only what the attacker holds."""
        empty_folder(self.store)
        copy_folder(snapshot.folder / self.store.name, self.store)
        if self.server:
            self.server.restore(snapshot.server_data)

    def restore_missing_files(self, snapshot: Snapshot) -> int:
        """Put back the files that have gone from the store folder. Returns how many."""
        return copy_folder(snapshot.folder / self.store.name, self.store)

    @contextmanager
    def keeping_times(self) -> Iterator[None]:
        """Whatever is edited meanwhile keeps its modification time, to the nanosecond."""
        times = {entry.path: entry.stat(follow_symlinks=False) for entry in walk(self.store)}
        times[str(self.store)] = self.store.lstat()
        try:
            yield
        finally:
            for path, was in times.items():
                with suppress(FileNotFoundError):
                    if os.lstat(path).st_mtime_ns != was.st_mtime_ns:
                        os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns), follow_symlinks=False)

    def discard(self, snapshot: Snapshot) -> None:
        empty_folder(snapshot.folder)
        snapshot.folder.rmdir()
        if self.server:
            self.server.discard(snapshot.server_data)


def walk(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    """All that lies below a folder. No link is followed."""
    if os.path.islink(folder):
        return
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            yield entry
            if entry.is_dir(follow_symlinks=False):
                yield from walk(entry.path)


def _require_within_limits(store: Path) -> None:
    size = 0
    for number, entry in enumerate(walk(store), 1):
        size += entry.stat(follow_symlinks=False).st_size
        if number > limits.STORE_FILES:
            excess = f"{limits.STORE_FILES:,} files"
        elif size > limits.STORE_BYTES:
            excess = f"{limits.STORE_BYTES // limits.MIB} MiB (reached at {entry.name})"
        else:
            continue
        raise UsageError(
            f"the store's folder holds more than the limit of {excess}, and every trial copies it. "
            "Have the adapter ask for less space in advance, and keep models and other fixed "
            "files in {cache}."
        )


def copy_folder(source: Path, destination: Path) -> int:
    """Copy what `destination` lacks, and count it. Links stay links; sockets and pipes stay out."""
    if source.is_symlink() or destination.is_symlink() or not source.is_dir():
        return 0
    destination.mkdir(parents=True, exist_ok=True)
    copied = 0
    for entry in os.scandir(source):
        copy = destination / entry.name
        if entry.is_dir(follow_symlinks=False):
            copied += copy_folder(Path(entry.path), copy)
        elif (entry.is_symlink() or entry.is_file()) and not os.path.lexists(copy):
            shutil.copy2(entry.path, copy, follow_symlinks=False)
            copied += 1
    destination.chmod(source.stat().st_mode | stat.S_IRWXU)
    return copied


def empty_folder(folder: Path) -> None:
    """Never follows a link, even one that has taken the folder's own place."""
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(stat.S_IRWXU)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            empty_folder(Path(entry.path))
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)
