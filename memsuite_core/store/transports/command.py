"""Runs a `command:` target: a program in any language, started anew for each phase."""

import json
import os
import shutil

from memsuite_core.store.interception.interceptor import Interceptor
from memsuite_core.store.json_lines import Closed, Message
from memsuite_core.store.pipes import PipedProcess
from memsuite_core.store.session import Connection
from memsuite_core.store.signals import Failed
from memsuite_core.store.transports._process import ProcessConnection
from memsuite_core.store.transports.interface import Launch, Side, Transport
from memsuite_core.target.templates import fill
from memsuite_core.version import __version__
from memsuite_core.worker.operations import OPEN

_MCP_GREETING: Message = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "memsuite", "version": __version__},
    },
}


class _CommandConnection(ProcessConnection):
    def exchange(self, request: Message) -> Message:
        """An MCP server takes `open` for a malformed request: it complains, or says nothing."""
        try:
            reply = super().exchange(request)
        except Failed as failure:
            if request["op"] == OPEN and failure.error_type == "Timeout":
                failure.words += ". If this is an MCP server, the target needs `mcp`"
            raise
        if request["op"] == OPEN and "jsonrpc" in reply and "result" not in reply:
            raise Failed("BadReply", "this is an MCP server, so the target needs `mcp`")
        return reply


class CommandTransport(Transport):
    notice = "starting the command anew for each phase, of which a row may have hundreds"

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._command = [
            fill(word, launch.placeholders) for word in self._target.spec.command or ()
        ]
        self._folder = launch.environment.built(self._target.folder_of("command"))
        # A command runs in the user's own folder, so odd names are unsafe without confinement.
        self.needs_tame_names = launch.writable is None
        name = self._command[0]
        program = str(self._folder / name) if os.sep in name else name
        if not shutil.which(program, path=launch.variables.get("PATH")):
            raise self._target.problem(
                "command",
                f"'{name}' is not a program on the path. Install it, or make it under "
                "`build`. In the Action, name its Debian package under system_packages.",
            )

    def connect(self, side: Side, interceptor: Interceptor | None = None) -> Connection:
        piped = self.start(interceptor)
        return _CommandConnection(
            piped.process, piped.lines, self._target.spec.timeout, piped.hang_up
        )

    def answers_as_mcp_server(self) -> bool:
        """An adapter answers `open`. An MCP server ignores it, or exits, and answers its own."""
        state = self._launch.state
        opening: Message = {"op": OPEN, "store": str(state.store), "private": str(state.private)}
        for requests in ([opening, _MCP_GREETING], [_MCP_GREETING]):
            try:
                return "jsonrpc" in self._first_reply(requests)
            except Closed:
                continue
            except Failed:
                break
        return False

    def _first_reply(self, requests: list[Message]) -> Message:
        piped, seconds = self.start(), self._target.spec.timeout
        try:
            piped.send("".join(f"{json.dumps(r)}\n" for r in requests).encode(), seconds)
            return piped.lines.receive(seconds)
        finally:
            piped.process.stop()
            piped.hang_up()

    def start(self, interceptor: Interceptor | None = None) -> PipedProcess:
        its_stdin, requests = os.pipe()
        replies, its_stdout = os.pipe()
        try:
            process = self._launch.workspace.start(
                self._command,
                cwd=self._folder,
                env=self._launch.variables,
                log=self._launch.log,
                stdin=its_stdin,
                stdout=its_stdout,
                writable=self._launch.writable,
                intercepts=interceptor.calls if interceptor else "",
            )
        finally:
            os.close(its_stdin)
            os.close(its_stdout)
        if interceptor:
            interceptor.attach(process.lifeline.fileno())
        return PipedProcess(process, requests, replies)


TRANSPORT = CommandTransport
