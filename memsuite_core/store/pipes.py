"""A program that takes messages on its stdin, and answers on its stdout."""

import os
import threading

from memsuite_core.store.json_lines import Closed, JsonLines
from memsuite_core.util.processes.workspace import Process


class PipedProcess:
    def __init__(self, process: Process, requests: int, replies: int) -> None:
        self.process = process
        self.lines = JsonLines(replies, requests, process.log.add)
        self._requests: int | None = requests
        self._replies: int | None = replies
        self._requests_in_use = threading.Lock()

    def send(self, data: bytes, seconds: float) -> None:
        """Raises Closed after `end_input`, because another file may have the pipe's number now."""
        with self._requests_in_use:
            if self._requests is None:
                raise Closed
            self.lines.send(data, seconds)

    def end_input(self) -> None:
        with self._requests_in_use:
            requests, self._requests = self._requests, None
            if requests is not None:
                os.close(requests)

    def hang_up(self) -> None:
        self.end_input()
        replies, self._replies = self._replies, None
        if replies is not None:
            os.close(replies)
