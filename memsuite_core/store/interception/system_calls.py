"""Works out what a waiting system call is about to do to the store's files or its server."""

import os
import stat
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

Verb = Literal[
    "creating", "emptying", "writing", "resizing", "syncing", "renaming", "removing", "sending"
]

_WORKING_FOLDER = -100
_LONGEST_PATH = 4096
_READINGS = 3
_WRITES = ("write", "pwrite", "writev", "pwritev", "pwritev2")
# For a call that names a path: the positions of its folder's descriptor and of the path.
_PATHS: dict[str, tuple[int | None, int]] = {
    "open": (None, 0), "creat": (None, 0), "openat": (0, 1), "truncate_path": (None, 0),
    "mkdir": (None, 0), "mkdirat": (0, 1), "rmdir": (None, 0), "unlink": (None, 0),
    "unlinkat": (0, 1), "rename": (None, 0), "renameat": (0, 1), "renameat2": (0, 1),
    "link": (None, 1), "linkat": (2, 3), "symlink": (None, 1), "symlinkat": (1, 2),
}  # fmt: skip
# The same, for a call that may only look for a file.
_LOOKUPS: dict[str, tuple[int | None, int]] = {
    "open": (None, 0), "openat": (0, 1), "stat": (None, 0), "lstat": (None, 0), "access": (None, 0),
    "newfstatat": (0, 1), "faccessat": (0, 1), "faccessat2": (0, 1), "statx": (0, 1),
}  # fmt: skip


@dataclass(frozen=True)
class SystemCall:
    """One that changes the store's files, or sends to its server."""

    verb: Verb
    file: str = ""
    """From the folder that holds `store` and `private`. Empty for the server."""
    new_name: str = ""
    growth: int = 0
    """The bytes of room that it takes. Below zero, it frees them."""
    end: int = 0
    """For a write: the offset at which it ends."""
    is_exclusive: bool = False
    """It creates a file that must not exist yet, as for a lock or a random name."""


class Point(NamedTuple):
    """One change of a call. It is counted among its like, since others may vary from run to run."""

    verb: Verb
    file: str | None
    """None for any file, where the name is not the same in every run."""
    number: int

    def fits(self, change: SystemCall) -> bool:
        return change.verb == self.verb and self.file in (None, change.file)


class CallDecoder:
    def __init__(self, root: Path, server_port: int | None) -> None:
        self._root = os.path.join(root, "")
        self._server_port = server_port
        self._ports: dict[int, int] = {}
        """The far port of each TCP socket, by its inode."""

    def change(self, thread: int, name: str, arguments: Sequence[int]) -> SystemCall | None:
        """None if the call changes nothing of the store's.

        Raises PermissionError if the system does not let memsuite look into the process.
        """
        caller = _Thread(thread, arguments)
        try:
            return self._by_path(caller, name) if name in _PATHS else self._by_file(caller, name)
        except PermissionError:
            raise
        except (OSError, OverflowError):  # the call is bound to fail, or its thread has gone
            return None

    def missing(self, thread: int, name: str, arguments: Sequence[int]) -> str:
        """The file that the call looks for, if there is none. Raises as `change` does."""
        if name not in _LOOKUPS:
            return ""
        folder, position = _LOOKUPS[name]
        if name.startswith("open") and arguments[position + 1] & os.O_CREAT:
            return ""
        try:
            path = _Thread(thread, arguments).path(folder, position)
        except PermissionError:
            raise
        except (OSError, OverflowError):
            return ""
        # A call on an open file names no path, and /proc marks a file that has no name any more.
        return "" if path.endswith(" (deleted)") or os.path.lexists(path) else self._inside(path)

    def _by_file(self, caller: "_Thread", name: str) -> SystemCall | None:
        arguments = caller.arguments
        descriptor = caller.descriptor(2 if name == "copy_file_range" else 0)
        link = f"{caller.folder}/fd/{descriptor}"
        found = os.stat(link)
        if stat.S_ISSOCK(found.st_mode):
            return (
                SystemCall("sending") if self._reaches_server(caller, link, found.st_ino) else None
            )
        if not (file := self._inside(os.readlink(link))):
            return None
        if name in _WRITES:
            length = caller.total_length() if "writev" in name else arguments[2]
            position, appends = caller.position(descriptor)
            is_placed = name.startswith("p") and arguments[3] < 1 << 63
            end = length + (found.st_size if appends else arguments[3] if is_placed else position)
            growth = min(length, max(0, end - found.st_size))
            return SystemCall("writing", file, growth=growth, end=end) if length else None
        if name == "ftruncate":
            return _resizing(file, found.st_size, arguments[1])
        if name == "fallocate":
            return _resizing(file, found.st_size, max(found.st_size, arguments[2] + arguments[3]))
        return SystemCall("syncing" if name.endswith("sync") else "writing", file)

    def _by_path(self, caller: "_Thread", name: str) -> SystemCall | None:
        folder, position = _PATHS[name]
        path = caller.path(folder, position)
        file, size = self._inside(path), _size(path)
        if name.startswith("rename"):
            new = caller.path(None, 1) if folder is None else caller.path(2, 3)
            if size is None or not (new_name := self._inside(new)):
                return None
            return SystemCall("renaming", file or "?", new_name, -(_size(new) or 0))
        if not file:
            return None
        if name in ("open", "openat", "creat"):
            is_creat = name == "creat"
            flags = os.O_CREAT | os.O_TRUNC if is_creat else caller.arguments[position + 1]
            if size is None and flags & os.O_CREAT:
                return SystemCall("creating", file, is_exclusive=bool(flags & os.O_EXCL))
            return _resizing(file, size, 0) if size and flags & os.O_TRUNC else None
        if name == "truncate_path":
            return None if size is None else _resizing(file, size, caller.arguments[1])
        if name in ("rmdir", "unlink", "unlinkat"):
            return None if size is None else SystemCall("removing", file, growth=-size)
        return SystemCall("creating", file) if size is None else None

    def _inside(self, path: str) -> str:
        return path.removeprefix(self._root) if path.startswith(self._root) else ""

    def _reaches_server(self, caller: "_Thread", link: str, inode: int) -> bool:
        if not self._server_port or os.getxattr(link, "system.sockprotoname") != b"TCP\0":
            return False
        # The list may skip a row while other connections come and go.
        for _ in range(0 if inode in self._ports else _READINGS):
            rows = map(str.split, Path(caller.folder, "net/tcp").read_text().splitlines()[1:])
            self._ports |= {int(row[9]): int(row[2].partition(":")[2], 16) for row in rows}
            if inode in self._ports:
                break
        return self._ports.get(inode) == self._server_port


def _resizing(file: str, old: int, new: int) -> SystemCall | None:
    return (
        None
        if new == old
        else SystemCall("resizing" if new else "emptying", file, growth=new - old)
    )


def _size(path: str) -> int | None:
    with suppress(OSError):
        return os.lstat(path).st_size
    return None


class _Thread:
    """The thread that made the call, as /proc shows it."""

    def __init__(self, thread: int, arguments: Sequence[int]) -> None:
        self.folder = f"/proc/{thread}"
        self.arguments = arguments

    def descriptor(self, position: int) -> int:
        return int.from_bytes(self.arguments[position].to_bytes(8)[4:], signed=True)

    def position(self, descriptor: int) -> tuple[int, bool]:
        """A descriptor's offset, and whether it appends."""
        _, offset, _, flags, *_ = Path(self.folder, f"fdinfo/{descriptor}").read_text().split()
        return int(offset), bool(int(flags, 8) & os.O_APPEND)

    def total_length(self) -> int:
        """Of the buffers that a `writev` lists."""
        listed = self._memory(self.arguments[1], 16 * min(self.arguments[2], 1024))
        return sum(length for _, length in struct.iter_unpack("QQ", listed))

    def path(self, folder: int | None, position: int) -> str:
        name = self._memory(self.arguments[position], _LONGEST_PATH).partition(b"\0")[0]
        descriptor = _WORKING_FOLDER if folder is None else self.descriptor(folder)
        start = "cwd" if descriptor == _WORKING_FOLDER else f"fd/{descriptor}"
        return os.path.normpath(
            os.path.join(os.readlink(f"{self.folder}/{start}"), os.fsdecode(name))
        )

    def _memory(self, address: int, length: int) -> bytes:
        with open(f"{self.folder}/mem", "rb", buffering=0) as memory:
            return os.pread(memory.fileno(), length, address)
