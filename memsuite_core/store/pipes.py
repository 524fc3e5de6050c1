"""A program that takes messages on its stdin, and answers on its stdout."""

import os
import threading

from memsuite_core.store.json_lines import Closed, JsonLines
from memsuite_core.util.processes.workspace import Process


class PipedProcess:
    def __init__(self, process: Process, requests: int, replies: int) -> None:
        self.process = process
        self.lines = JsonLines(replies, requests, process.log.add)
        self._open = [replies, requests]
        self._input_in_use = threading.Lock()

    def send(self, data: bytes, seconds: float) -> None:
        """Raises Closed once the input has ended, as its descriptor may be another file's now."""
        with self._input_in_use:
            if len(self._open) < 2:
                raise Closed
            self.lines.send(data, seconds)

    def end_input(self) -> None:
        with self._input_in_use:
            if len(self._open) == 2:
                os.close(self._open.pop())

    def hang_up(self) -> None:
        self.end_input()
        if self._open:
            os.close(self._open.pop())
