"""The end of what some processes printed. A flood costs no memory and no disk."""

import os
import select
import threading

from memsuite_core import limits


class Log:
    def __init__(self) -> None:
        self._tail = bytearray()
        self._bytes_added = 0
        self._pipes: set[int] = set()
        self._lock = threading.RLock()

    def add(self, data: bytes) -> None:
        with self._lock:
            self._tail += data
            self._bytes_added += len(data)
            del self._tail[: -limits.LOG_BYTES]

    def drain(self, pipe: int) -> None:
        """Read the pipe to its end, and close it."""
        os.set_blocking(pipe, False)
        poller = select.poll()
        poller.register(pipe, select.POLLIN)
        with self._lock:
            self._pipes.add(pipe)
        while self._read(pipe):
            poller.poll()
        with self._lock:
            self._pipes.remove(pipe)
        os.close(pipe)

    def take(self) -> str:
        """All that was printed since the last call, even if `drain` has not come to it yet."""
        with self._lock:
            self.position()
            text, self._tail = self._tail.decode(errors="replace"), bytearray()
        return text

    def position(self) -> int:
        """How much has been printed so far."""
        with self._lock:
            for pipe in self._pipes:
                self._read(pipe)
            return self._bytes_added

    def since(self, position: int) -> str:
        with self._lock:
            count = self.position() - position
            return self._tail[-count:].decode(errors="replace") if count else ""

    def last_lines(self, count: int) -> str:
        with self._lock:
            lines = self._tail.decode(errors="replace").strip().splitlines()
        return "\n".join(line[: limits.QUOTE_CHARACTERS] for line in lines[-count:])

    def _read(self, pipe: int) -> bool:
        """False at the pipe's end."""
        with self._lock:
            try:
                data = os.read(pipe, limits.LOG_BYTES)
            except BlockingIOError:
                return True
            self.add(data)
        return bool(data)
