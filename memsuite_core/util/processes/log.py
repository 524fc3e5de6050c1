"""The end of what some processes printed. A flood costs no memory and no disk."""

import os
import re
import select
import threading
from collections import deque
from collections.abc import Sequence

from memsuite_core.util import limits

_MOST_LINES_SAVED = 400


class Log:
    def __init__(self, watched: Sequence[str] = ()) -> None:
        """A line that matches a pattern of `watched` is not lost to a flood that follows it."""
        self._watched = list(map(re.compile, watched))
        self._saved = deque[tuple[int, str]](maxlen=_MOST_LINES_SAVED)
        self._tail = bytearray()
        self._bytes_added = 0
        self._pipes: set[int] = set()
        self._lock = threading.RLock()

    def add(self, data: bytes) -> None:
        with self._lock:
            self._tail += data
            self._bytes_added += len(data)
            if (excess := len(self._tail) - limits.LOG_BYTES) > 0:
                line_end = self._tail.find(b"\n", excess, excess + limits.LOG_LINE_CHARACTERS)
                self._drop(line_end + 1 or excess)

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
            saved = "".join(f"{line}\n" for end, line in self._saved if end > position)
            return saved + self._tail[-count:].decode(errors="replace") if count else ""

    def last_lines(self, count: int) -> str:
        with self._lock:
            lines = self._tail.decode(errors="replace").strip().splitlines()
        return "\n".join(line[: limits.QUOTE_CHARACTERS] for line in lines[-count:])

    def _drop(self, length: int) -> None:
        end = self._bytes_added - len(self._tail)
        for data in self._tail[:length].splitlines(keepends=True) if self._watched else ():
            end += len(data)
            line = data.decode(errors="replace").strip()[: limits.LOG_LINE_CHARACTERS]
            if any(pattern.search(line) for pattern in self._watched):
                self._saved.append((end, line))
        del self._tail[:length]

    def _read(self, pipe: int) -> bool:
        """False at the pipe's end."""
        with self._lock:
            try:
                data = os.read(pipe, limits.LOG_BYTES)
            except BlockingIOError:
                return True
            self.add(data)
        return bool(data)
