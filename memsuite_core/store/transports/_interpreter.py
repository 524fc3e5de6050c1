"""A worker interpreter, and the processes that it forks for each phase."""

import json
import os
import select
import signal
import socket
import struct
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from memsuite_core.store.exits import SECONDS_TO_EXIT, exited
from memsuite_core.store.interception.interceptor import Interceptor
from memsuite_core.store.json_lines import Closed, JsonLines, Message
from memsuite_core.store.session import Connection
from memsuite_core.store.signals import Failed
from memsuite_core.store.transports.interface import Launch
from memsuite_core.util.processes.interrupts import raise_if_interrupted
from memsuite_core.util.processes.log import Log
from memsuite_core.worker.interception import INTERCEPT
from memsuite_core.worker.notice import NOTICE
from memsuite_core.worker.operations import OPEN

_SECONDS_FOR_A_NOTICE = 60


class Forks:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._waiting = deque[tuple[int, int]]()
        self._last_ended = (0, 0)

    def take(self) -> tuple[int, int]:
        """The id of a process that has not been used, and a socket to it."""
        while not self._waiting:
            self._require_notice()
        return self._waiting.popleft()

    def status(self, pid: int, seconds: float) -> int | None:
        """Its exit status, once it and all that it started have gone."""
        while self._last_ended[0] != pid:
            if not self._receive_notice(seconds):
                return None
        return self._last_ended[1]

    def kill(self, pid: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        while self._last_ended[0] != pid:
            self._require_notice()

    def close(self) -> None:
        while self._waiting:
            os.close(self._waiting.pop()[1])

    def _require_notice(self) -> None:
        if not self._receive_notice(_SECONDS_FOR_A_NOTICE):
            raise _interpreter_gone()

    def _receive_notice(self, seconds: float) -> bool:
        poller = select.poll()
        poller.register(self._control, select.POLLIN)
        if not poller.poll(seconds * 1000):
            return False
        try:
            data, sockets, _, _ = socket.recv_fds(self._control, NOTICE.size, 1)
            pid, status = NOTICE.unpack(data)
        except (ConnectionError, struct.error):
            raise_if_interrupted()
            raise _interpreter_gone() from None
        if sockets:
            self._waiting.append((pid, sockets[0]))
        else:
            self._last_ended = (pid, status)
        return True


class Fork(Connection):
    def __init__(self, forks: Forks, seconds: float, log: Log, must_end: bool) -> None:
        self._must_end = must_end
        self._forks = forks
        self._seconds = seconds
        self._pid, self._socket = forks.take()
        self._lines = JsonLines(self._socket, self._socket, log.add)
        self._is_idle = False

    def hand_over_to(self, interceptor: Interceptor) -> None:
        with suppress(Closed):  # `open` will report that
            request = json.dumps({"op": INTERCEPT, "calls": interceptor.calls})
            self._lines.send(request.encode() + b"\n", self._seconds)
            interceptor.attach(self._socket)

    def exchange(self, request: Message) -> Message:
        try:
            reply = self._lines.exchange(request, self._seconds)
        except Closed:
            raise exited(self._forks.status(self._pid, SECONDS_TO_EXIT)) from None
        self._is_idle = reply.get("idle") is True and not self._must_end
        return reply

    def end(self, closed: bool) -> None:
        os.close(self._socket)
        # A process that holds nothing and is only freeing its memory need not be waited for.
        if not self._is_idle and self._forks.status(self._pid, SECONDS_TO_EXIT * closed) is None:
            self._forks.kill(self._pid)


def _interpreter_gone() -> Failed:
    return Failed("Exit", "the store ended the interpreter that it ran in", OPEN)


class Interpreter:
    def __init__(
        self, launch: Launch, settings: Mapping[str, Any], interceptor: Interceptor | None
    ) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self.process = launch.workspace.start(
                [str(theirs.fileno()), json.dumps(settings)],
                python=launch.environment.python,
                cwd=launch.state.scratch,
                env=launch.variables,
                log=launch.log,
                pass_fds=[theirs.fileno()],
                writable=launch.writable,
                intercepts=interceptor.calls if interceptor else "",
            )
        if interceptor:
            interceptor.attach(self.process.lifeline.fileno())
        self.lines = JsonLines(self._control.fileno(), self._control.fileno(), launch.log.add)
        self.forks = Forks(self._control)

    def hang_up(self) -> None:
        self.forks.close()
        self._control.close()

    def stop(self) -> None:
        self.process.stop()
        self.hang_up()
