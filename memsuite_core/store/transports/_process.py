"""A connection to a process that is started for one phase."""

from collections.abc import Callable

from memsuite_core.store.json_lines import Closed, JsonLines, Message
from memsuite_core.store.session import Connection
from memsuite_core.store.signals import Failed
from memsuite_core.util.processes.confinement import is_denial
from memsuite_core.util.processes.log import Log
from memsuite_core.util.processes.workspace import Process
from memsuite_core.worker.operations import CLOSE

SECONDS_TO_EXIT = 1.0
_LINES_SEARCHED = 60


def exited(status: int | None, last_output: str = "") -> Failed:
    how = "stopped answering" if status is None else f"exited with status {status}"
    said = f"; its last output: {last_output}" if last_output else ""
    return Failed("Exit", f"the store's process {how}{said}")


def last_output(log: Log) -> str:
    """A denied write is kept in view, though a stack trace may follow it."""
    lines = log.last_lines(_LINES_SEARCHED).splitlines()
    return "\n".join([*[line for line in lines[:-3] if is_denial(line)][:1], *lines[-3:]])


class ProcessConnection(Connection):
    def __init__(
        self, process: Process, lines: JsonLines, seconds: float, hang_up: Callable[[], None]
    ) -> None:
        self._process = process
        self._lines = lines
        self._seconds = seconds
        self._hang_up = hang_up

    def exchange(self, request: Message) -> Message:
        try:
            return self._lines.exchange(request, self._seconds)
        except Closed:
            status = self._process.wait(SECONDS_TO_EXIT)
            if request["op"] == CLOSE and status == 0:
                return {"result": None}
            raise exited(status, last_output(self._process.log)) from None

    def end(self, closed: bool) -> None:
        try:
            if not closed:  # or the end of its input would give it time to save
                self._process.stop()
            self._hang_up()
            if closed:
                self._process.wait(SECONDS_TO_EXIT)
        finally:
            self._process.stop()
