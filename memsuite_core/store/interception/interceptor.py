"""Answers the system calls of one phase. It lets them pass, but for the one that a trial cuts."""

import errno
import fcntl
import os
import resource
import select
import signal
import socket
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal

from memsuite_core.store.interception.system_calls import CallDecoder, Point, SystemCall
from memsuite_core.worker.interception import CHANGES, call_names

Harm = Literal["kill", "no_space", "short_write"]

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_CARRY_ON = 1
_SECONDS_FOR_HANDING_OVER = 60
CANNOT_LOOK = "the system does not let memsuite look into the store's process"


@dataclass
class Watch:
    """The changes that one call to the store makes. `harm` strikes at the `point`."""

    harm: Harm | None = None
    point: Point | None = None
    changes: list[SystemCall] = field(default_factory=list)
    has_struck: bool = False
    room: int = 0
    """After a short write: the bytes that the disk still takes."""


class Interceptor:
    calls = CHANGES

    def __init__(self, reader: CallDecoder) -> None:
        self.obstacle: str | None = None
        """Why the calls cannot be seen on this machine, if they cannot."""
        self._reader = reader
        self._watch: Watch | None = None
        self._is_killing = False
        self._limited: tuple[int, tuple[int, int]] | None = None
        """The thread whose write is being cut short, and its process's earlier limit."""
        self._deciding = threading.Lock()
        self._running: tuple[threading.Thread, int] | None = None

    def attach(self, channel: int) -> None:
        """Takes over the calls that a new process hands over on this socket."""
        with socket.socket(fileno=os.dup(channel)) as connection:
            poller = select.poll()
            poller.register(connection, select.POLLIN)
            if not poller.poll(_SECONDS_FOR_HANDING_OVER * 1000):
                self.obstacle = "the store's process did not hand them over"
                return
            said, listeners, _, _ = socket.recv_fds(connection, 1000, 1)
        if not listeners:
            self.obstacle = said.decode(errors="replace") or "the store's process ended"
            return
        stopped, stop = os.pipe()
        thread = threading.Thread(target=self._serve, args=(listeners[0], stopped), daemon=True)
        self._running = thread, stop
        thread.start()

    @contextmanager
    def watching(self, watch: Watch) -> Iterator[None]:
        self._watch = watch
        try:
            yield
        finally:
            with self._deciding:
                self._watch = None
                self._lift_limit()

    def close(self) -> None:
        """Call it once the phase has ended."""
        if self._running:
            (thread, stop), self._running = self._running, None
            os.close(stop)
            thread.join()

    def _serve(self, listener: int, stopped: int) -> None:
        names = call_names(self.calls)
        poller = select.poll()
        poller.register(listener, select.POLLIN)
        poller.register(stopped, select.POLLIN)
        try:
            while poller.poll() == [(listener, select.POLLIN)]:
                request = bytearray(_REQUEST.size)
                with suppress(FileNotFoundError, InterruptedError):  # the caller has gone
                    fcntl.ioctl(listener, _RECEIVE, request)
                    cookie, thread, _, number, _, _, *arguments = _REQUEST.unpack(request)
                    with self._deciding:
                        error = self._decide(thread, names[number], arguments)
                    response = _RESPONSE.pack(cookie, 0, -error, 0 if error else _CARRY_ON)
                    fcntl.ioctl(listener, _SEND, response)
        finally:
            os.close(listener)
            os.close(stopped)

    def _decide(self, thread: int, name: str, arguments: list[int]) -> int:
        """The error with which the call fails, or 0 to let it pass."""
        if self._is_killing:
            return self._kill(thread)
        if not (watch := self._watch):
            return 0
        if self._limited and self._limited[0] == thread:
            self._lift_limit()
        try:
            if not (change := self._reader.change(thread, name, arguments)):
                return 0
        except PermissionError:
            self.obstacle = CANNOT_LOOK
            return 0
        watch.changes.append(change)
        point = watch.point
        if point and point.fits(change) and sum(map(point.fits, watch.changes)) == point.number:
            watch.has_struck, watch.room = True, change.growth // 2
            if watch.harm == "kill":
                return self._kill(thread)
            if watch.harm == "no_space":
                return errno.ENOSPC
        is_full = watch.has_struck and watch.harm == "short_write"
        return self._on_a_full_disk(watch, thread, change) if is_full else 0

    def _kill(self, thread: int) -> int:
        """The store's other processes die at their next call, so that none can tidy up."""
        self._is_killing = True
        with suppress(ProcessLookupError):
            os.kill(thread, signal.SIGKILL)
        return errno.EIO

    def _on_a_full_disk(self, watch: Watch, thread: int, change: SystemCall) -> int:
        """A file grows only into the room that is left, or that the store frees."""
        if self._limited and change.verb == "writing":  # another thread's limit would hit this one
            return errno.ENOSPC
        if change.growth <= watch.room:
            watch.room -= change.growth
            return 0
        if not (watch.room and change.verb == "writing"):
            return errno.ENOSPC
        # The kernel itself cuts a write short at this limit.
        with suppress(ProcessLookupError):
            earlier = resource.prlimit(thread, resource.RLIMIT_FSIZE)
            limit = change.end - change.growth + watch.room
            resource.prlimit(thread, resource.RLIMIT_FSIZE, (limit, earlier[1]))
            self._limited, watch.room = (thread, earlier), 0
        return 0

    def _lift_limit(self) -> None:
        if self._limited:
            (thread, earlier), self._limited = self._limited, None
            with suppress(ProcessLookupError):
                resource.prlimit(thread, resource.RLIMIT_FSIZE, earlier)
