"""Locks for the threads, tasks and processes of one host. The system frees a dead holder's.

Each scope locks its own bytes of one empty file. Such locks belong to the process, and closing any
descriptor of the file frees them all. So a process queues by itself, and shares one descriptor.
"""

import os
import sys
import threading
from collections.abc import Sequence

from memsuite_guard.heads.interface import lock_number
from memsuite_guard.waiting import Deadline, Turnstiles

if sys.platform != "win32":  # Windows has no such locks, and can still use PostgresHeads.
    import fcntl

_POLL_SECONDS = 0.001
_SCOPES, _LANES = 2**59, 8


class _LockFile:
    """It is open while this process holds or awaits any of its locks."""

    def __init__(self, path: str) -> None:
        self.queues = Turnstiles(1)
        self._path = path
        self._descriptor: int | None = None
        self._users = 0
        self._mutex = threading.Lock()

    def open(self) -> None:
        with self._mutex:
            self._users += 1
            if self._descriptor is None:
                self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)

    def try_to_lock(self, span: range) -> bool:
        try:
            self._set(fcntl.LOCK_EX | fcntl.LOCK_NB, span)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def close(self, locked: Sequence[range]) -> None:
        with self._mutex:
            self._users -= 1
            if self._users:
                for span in locked:
                    self._set(fcntl.LOCK_UN, span)
            elif self._descriptor is not None:
                os.close(self._descriptor)
                self._descriptor = None

    def _set(self, lock: int, span: range) -> None:
        assert self._descriptor is not None
        fcntl.lockf(self._descriptor, lock, len(span), span.start)


_files: dict[tuple[int, str], _LockFile] = {}


class Locks:
    """One call's locks. A call with a `lane` locks one byte of each scope, and any other all."""

    def __init__(self, folder: str, scopes: Sequence[str], lane: str | None) -> None:
        key = os.getpid(), folder  # A fork holds none of its parent's locks.
        self._file = _files.get(key) or _files.setdefault(key, _LockFile(f"{folder}/scopes"))
        lanes = range(_LANES) if lane is None else [lock_number(lane) % _LANES]
        firsts = sorted({lock_number(scope) % _SCOPES * _LANES for scope in scopes})
        self._wanted = [range(first + lanes[0], first + lanes[-1] + 1) for first in firsts]
        self._entered: list[int] = []
        self._locked: list[range] = []

    async def take(self, deadline: Deadline, *, blocking: bool) -> None:
        self._file.open()
        for span in self._wanted:
            for byte in span:
                await self._file.queues.enter(byte, deadline, blocking=blocking)
                self._entered.append(byte)
            while not self._file.try_to_lock(span):
                await deadline.pause(_POLL_SECONDS, blocking=blocking)
            self._locked.append(span)

    def free(self) -> None:
        self._file.close(self._locked)
        for byte in self._entered:
            self._file.queues.leave(byte)
