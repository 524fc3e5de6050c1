"""Runs an `mcp:` target: an MCP server on stdio, started anew for each phase."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from packaging.utils import canonicalize_name

from memsuite_core.install.provenance import installed_packages
from memsuite_core.store.interception.interceptor import Interceptor
from memsuite_core.store.json_lines import Message
from memsuite_core.store.mcp.client import Habits, McpClient
from memsuite_core.store.mcp.operations import MappedServer, Operations
from memsuite_core.store.mcp.tools import Tool, faults, listed
from memsuite_core.store.session import Connection
from memsuite_core.store.signals import Failed
from memsuite_core.store.transports.command import CommandTransport
from memsuite_core.store.transports.interface import Launch, Side
from memsuite_core.target.mcp import McpMapping
from memsuite_core.util.errors import suggest
from memsuite_core.util.processes.confinement import with_advice
from memsuite_core.util.words import printable, quote
from memsuite_core.worker.operations import CLOSE, OPEN


class McpTransport(CommandTransport):
    lists_methods = True
    notice = "starting the server anew for each phase, of which a row may have hundreds"

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        assert self._target.spec.mcp
        self.server = MappedServer(self._target.spec.mcp, {}, launch.placeholders)
        self._habits = Habits()

    def wait_until_ready(self) -> None:
        """Holds the mapping to the server's own list of tools."""
        self.list_tools()
        _check(self.server.mapping, self.server.tools, self._launch)
        self.read_paths = self.server.mapping.further_read_paths

    def list_tools(self) -> Mapping[str, Tool]:
        """Leaves the store empty. Raises UsageError if the command is no MCP server."""
        while True:
            try:
                with self.client(self._launch.seconds_to_compile) as client:
                    self.server = replace(self.server, tools=client.tools())
                    self.version = self._installed_version() or self._own_version(client)
                break
            except Failed as failure:
                # Some older servers exit when they are asked for the newer protocol.
                if self._habits.mode == "legacy" or failure.error_type == "Timeout":
                    message = f"it did not start as an MCP server on stdio: {failure.words}"
                    raise self._target.problem("command", with_advice(message)) from None
                self._habits.mode = "legacy"
        self._launch.state.reset()
        return self.server.tools

    @contextmanager
    def client(self, extra_seconds: float = 0) -> Iterator[McpClient]:
        """A process of the server, for calls that are no operation."""
        client = McpClient(self.start(), self._target.spec.timeout + extra_seconds, self._habits)
        try:
            client.open()
            yield client
            client.shut_down()
        finally:
            client.end()

    def lacks(self, method: str) -> bool:
        return method not in self.server.mapping.operations

    def connect(self, side: Side, interceptor: Interceptor | None = None) -> Connection:
        client = McpClient(self.start(interceptor), self._target.spec.timeout, self._habits)
        return _McpConnection(client, Operations(self.server, client))

    def _installed_version(self) -> str | None:
        name = self._target.spec.package or ""
        packages = installed_packages(self._target, self._launch.environment) if name else {}
        return packages.get(name) or packages.get(canonicalize_name(name))

    def _own_version(self, client: McpClient) -> str | None:
        """What a server says of itself is often not its package's release."""
        spec = self._target.spec
        is_named = spec.package or spec.version
        return quote(client.version) if client.version and not is_named else None


class _McpConnection(Connection):
    def __init__(self, client: McpClient, operations: Operations) -> None:
        self._client = client
        self._operations = operations

    def exchange(self, request: Message) -> Message:
        arguments = dict(request)
        if (name := arguments.pop("op")) in (OPEN, CLOSE):
            (self._client.open if name == OPEN else self._client.shut_down)()
            return {"result": None}
        return {"result": self._operations.run(name, arguments)}

    def end(self, closed: bool) -> None:
        self._client.end()


def _check(mapping: McpMapping, tools: Mapping[str, Tool], launch: Launch) -> None:
    problem = launch.target.document.problem
    if not mapping.operations:
        raise problem(["mcp"], f"name the tools for `write` and `read`. {listed(tools)}")
    for key, call in mapping.calls():
        key = key if key in launch.target.document.lines else key[:-1]  # one step needs no list
        if not (tool := tools.get(call.tool)):
            nearest = printable(suggest(call.tool, tools))
            message = f"the server has no tool '{call.tool}'. {nearest}\n{listed(tools)}"
            raise problem([*key, "tool"], message)
        for place, message in faults(call.arguments, tool.schema, tool.schema):
            raise problem([*key, "arguments", *place], f"{call.tool}: {message}")


TRANSPORT = McpTransport
