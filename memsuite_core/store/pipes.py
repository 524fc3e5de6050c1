"""A program that takes messages on its stdin, and answers on its stdout."""

import os

from memsuite_core.store.json_lines import JsonLines
from memsuite_core.util.processes.workspace import Process


class PipedProcess:
    def __init__(self, process: Process, requests: int, replies: int) -> None:
        self.process = process
        self.lines = JsonLines(replies, requests, process.log.add)
        self._open = [replies, requests]

    def end_input(self) -> None:
        if len(self._open) == 2:
            os.close(self._open.pop())

    def hang_up(self) -> None:
        while self._open:
            os.close(self._open.pop())
