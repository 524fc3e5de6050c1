"""A connection to a process that is started for one phase."""

from collections.abc import Callable

from memsuite_core.store.exits import SECONDS_TO_EXIT, exited, last_output
from memsuite_core.store.json_lines import Closed, JsonLines, Message
from memsuite_core.store.session import Connection
from memsuite_core.util.processes.workspace import Process
from memsuite_core.worker.operations import CLOSE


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
