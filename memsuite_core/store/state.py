"""The folders and the server that one store lives in, and copies of them."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from memsuite_core.store.folders import bytes_held, empty_folder
from memsuite_core.store.mirror import Listing, Mirror
from memsuite_core.store.server import Server
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError

KEY_BYTES = 32
LEVELS_ABOVE_STORE = 8
"""The number of folders above `store` that are memsuite's own and hold nothing else."""


class Snapshot(NamedTuple):
    folders: dict[Path, Listing]
    server_data: object


class StoreState:
    """The attacker holds `store`, but not `private` or `scratch` (TMPDIR and working folder)."""

    def __init__(self, workspace: Path, server: Server | None) -> None:
        self.outermost = workspace / "o"
        self.root = self.outermost.joinpath(*"o" * (LEVELS_ABOVE_STORE - 2), "live")
        self.store = self.root / "store"
        self.private = self.root / "private"
        self.scratch = self.root / "scratch"
        self.marker = workspace / "marker"
        """What a planted loader call makes. No restore touches it."""
        self.server = server
        self.copies = workspace / "copies"
        self._mirrors = {
            folder: Mirror(folder, self.copies / folder.name)
            for folder in (self.store, self.private, self.scratch)
        }
        self.store_mirror = self._mirrors[self.store]
        self.largest_folder_bytes = 0
        """The size of the largest folder in any snapshot so far."""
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
        for folder, mirror in self._mirrors.items():
            size = _size_within_limits(folder.name, mirror.look())
            self.largest_folder_bytes = max(self.largest_folder_bytes, size)
        folders = {folder: mirror.save() for folder, mirror in self._mirrors.items()}
        return Snapshot(folders, self.server.copy() if self.server else None)

    def restore(self, snapshot: Snapshot) -> None:
        self.restore_store(snapshot)
        for folder in (self.private, self.scratch):
            self._mirrors[folder].restore(snapshot.folders[folder])

    def restore_store(self, snapshot: Snapshot) -> None:
        """Put back only what the attacker holds."""
        self.store_mirror.restore(snapshot.folders[self.store])
        if self.server:
            self.server.restore(snapshot.server_data)

    def restore_missing_files(self, snapshot: Snapshot) -> int:
        """Put back the files that have gone from the store folder. Returns how many."""
        return self.store_mirror.restore_missing(snapshot.folders[self.store])

    def keeping_times(self) -> AbstractContextManager[None]:
        """Whatever is edited meanwhile keeps its modification time, to the nanosecond."""
        return self.store_mirror.keeping_times()

    def discard(self, snapshot: Snapshot) -> None:
        for folder, mirror in self._mirrors.items():
            mirror.discard(snapshot.folders[folder])
        if self.server:
            self.server.discard(snapshot.server_data)

    def is_watched(self) -> bool:
        """Whether inotify is in use. If so, a process must end before all its writes are known."""
        return any(mirror.is_watched for mirror in self._mirrors.values())

    def close(self) -> None:
        for mirror in self._mirrors.values():
            mirror.close()


def _size_within_limits(folder: str, listing: Listing) -> int:
    sizes = {name: bytes_held(each.found) for name, each in listing.items() if name}
    if len(sizes) > limits.STORE_FILES:
        excess = f"{limits.STORE_FILES:,} files"
    elif sum(sizes.values()) > limits.STORE_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        excess = f"{limits.STORE_BYTES // limits.MIB:,} MiB (its largest file is {largest})"
    else:
        return sum(sizes.values())
    raise UsageError(
        f"the folder `{folder}` holds more than the limit of {excess}, and memsuite keeps copies "
        "of it. Have the adapter ask for less space in advance, and keep models and other fixed "
        "files in {cache}."
    )
