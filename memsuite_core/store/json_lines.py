"""JSON lines to and from a process, bounded in time and size."""

import json
import os
import re
import select
import time
from collections.abc import Callable
from typing import Any

from memsuite_core.store.signals import Failed
from memsuite_core.util import limits
from memsuite_core.util.limits import nests_deeper
from memsuite_core.util.processes.interrupts import raise_if_interrupted

Message = dict[str, Any]

_BEFORE_AN_OBJECT = b" \t\r\xef\xbb\xbf"
_LONGEST_INDENT = 1000
_MAY_BE_AN_OBJECT = re.compile(rb"^[%s]*(?:\{|\Z)" % _BEFORE_AN_OBJECT, re.MULTILINE)


class Closed(Exception):
    """The process at the other end has gone."""


class JsonLines:
    def __init__(self, incoming: int, outgoing: int, on_noise: Callable[[bytes], None]) -> None:
        """`on_noise` takes the lines that are not JSON objects, such as a library's banner."""
        self._incoming = incoming
        self._outgoing = outgoing
        self._on_noise = on_noise
        self._buffer = bytearray()
        self._is_in_noise = False

    def send(self, data: bytes, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for start in range(0, len(data), select.PIPE_BUF):
            _wait(self._outgoing, select.POLLOUT, deadline, seconds)
            try:
                os.write(self._outgoing, data[start : start + select.PIPE_BUF])
            except ConnectionError:
                raise Closed from None

    def exchange(self, request: Message, seconds: float) -> Message:
        self.send(json.dumps(request).encode() + b"\n", seconds)
        return self.receive(seconds)

    def receive(self, seconds: float) -> Message:
        deadline = time.monotonic() + seconds
        while True:
            while not self._pass_noise_on():
                self._read(deadline, seconds)
            line = self._line(deadline, seconds)
            if (message := parse_message(line)) is not None:
                return message
            self._on_noise(line)

    def _pass_noise_on(self) -> bool:
        """Whether a line that may be a reply now comes first. Noise may be of any size."""
        buffer = self._buffer
        start = (buffer.find(b"\n") + 1 or None) if self._is_in_noise else 0
        found = None if start is None else _MAY_BE_AN_OBJECT.search(buffer, start)
        has_brace = bool(found and found[0].endswith(b"{"))
        if found and not has_brace and len(found[0]) > _LONGEST_INDENT:
            found = None
        self._is_in_noise = found is None
        if length := found.start() if found else len(buffer):
            self._on_noise(bytes(buffer[:length]))
            del buffer[:length]
        return has_brace

    def _line(self, deadline: float, seconds: float) -> bytes:
        searched = 0
        while (end := self._buffer.find(b"\n", searched, limits.REPLY_BYTES)) < 0:
            searched = len(self._buffer)
            if searched >= limits.REPLY_BYTES:
                raise reply_too_large()
            self._read(deadline, seconds)
        line = bytes(self._buffer[: end + 1])
        del self._buffer[: end + 1]
        return line

    def _read(self, deadline: float, seconds: float) -> None:
        _wait(self._incoming, select.POLLIN, deadline, seconds)
        try:
            data = os.read(self._incoming, 1 << 16)
        except ConnectionError:
            data = b""
        if not data:
            raise_if_interrupted()
            raise Closed
        self._buffer += data


def parse_message(data: bytes) -> Message | None:
    if not data.lstrip(_BEFORE_AN_OBJECT + b"\n").startswith(b"{"):
        return None
    try:
        message: Message = json.loads(data)
        is_too_deep = nests_deeper(message, 3 * limits.STORE_NESTING + 3)
    except ValueError:
        return None
    except RecursionError:
        is_too_deep = True
    if is_too_deep:
        raise Failed("BadReply", "the reply is nested too deeply")
    return message


def reply_too_large() -> Failed:
    return Failed("BadReply", f"the reply is larger than the limit of {limits.REPLY_BYTES:,} bytes")


def timed_out(seconds: float) -> Failed:
    return Failed("Timeout", f"timed out: no answer within {seconds:g} s (the `timeout` key)")


def _wait(fd: int, event: int, deadline: float, seconds: float) -> None:
    poller = select.poll()
    poller.register(fd, event)
    remaining = deadline - time.monotonic()
    if remaining <= 0 or not poller.poll(remaining * 1000):
        raise timed_out(seconds)
