"""One process of an MCP server, called through the official SDK.

The SDK's own stdio transport would start the process itself, with no warden and no confinement.
"""

import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

import anyio
from anyio.from_thread import start_blocking_portal
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import Client, MCPError
from mcp.shared.message import SessionMessage
from mcp_types import REQUEST_TIMEOUT, Implementation, jsonrpc_message_adapter
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import ValidationError

from memsuite_core.store.exits import SECONDS_TO_EXIT, exited, last_output
from memsuite_core.store.json_lines import Closed, Message, timed_out
from memsuite_core.store.mcp.tools import Tool, ToolReply
from memsuite_core.store.pipes import PipedProcess
from memsuite_core.store.signals import Failed
from memsuite_core.version import __version__

Result = TypeVar("Result")
_Incoming = SessionMessage | Exception
_Streams = tuple[MemoryObjectReceiveStream[_Incoming], MemoryObjectSendStream[SessionMessage]]
_MOST_PAGES_OF_TOOLS = 100
_A_WEEK = 7 * 86400
_SECONDS_TO_END, _SECONDS_IF_IT_STAYS = 5.0, 0.25

for _name in ("mcp", "client"):  # what a server does wrong belongs in its row, not on stderr
    logging.getLogger(_name).addHandler(logging.NullHandler())


@dataclass
class Habits:
    """What earlier processes of one server have shown, which saves the later ones a wait."""

    mode: Literal["auto", "legacy"] = "auto"
    """`legacy`: it needs the handshake of the protocol's versions before 2026-07-28."""
    exits_at_end_of_input: bool = True


class McpClient:
    def __init__(self, piped: PipedProcess, seconds: float, habits: Habits) -> None:
        self._piped = piped
        self._seconds = seconds
        self._habits = habits
        self._stack = ExitStack()
        self._stack.callback(piped.hang_up)
        self._portal = self._stack.enter_context(start_blocking_portal())
        self._lost: BaseException | None = None
        """Why nothing more can come from the server."""
        self._is_ending = False
        self._last_request: object = None

    def open(self) -> None:
        """Agrees on a version of the protocol. Raises Failed."""
        self._client = Client(
            self._streams(),
            mode=self._habits.mode,
            read_timeout_seconds=self._seconds,
            client_info=Implementation(name="memsuite", version=__version__),
            validate_tool_results=False,
            cache=None,
        )
        entered = self._portal.wrap_async_context_manager(self._client)
        self._guarded(partial(self._stack.enter_context, entered))
        if self._client.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:
            self._habits.mode = "legacy"

    @property
    def version(self) -> str | None:
        return self._client.server_info.version if self._client.server_info else None

    def tools(self) -> dict[str, Tool]:
        tools, cursor = dict[str, Tool](), None
        for _ in range(_MOST_PAGES_OF_TOOLS):
            page = self._ask(partial(self._client.list_tools, cursor=cursor))
            tools |= {t.name: Tool(t.name, t.description or "", t.input_schema) for t in page.tools}
            if not (cursor := page.next_cursor):
                break
        return tools

    def call(self, tool: str, arguments: Message) -> ToolReply:
        """Raises Failed only if the server cannot be asked again."""
        try:
            result = self._ask(partial(self._client.call_tool, tool, arguments))
        except Failed as failure:
            if failure.lost_contact:
                raise
            return ToolReply([failure.words], None, is_error=True)
        blocks = (getattr(each, "resource", each) for each in result.content)
        texts = [text for each in blocks if (text := getattr(each, "text", None)) is not None]
        return ToolReply(texts, result.structured_content, result.is_error)

    def shut_down(self) -> None:
        """As the specification says: end its input, wait, and then send SIGTERM."""
        process, habits = self._piped.process, self._habits
        self._piped.end_input()
        patience = _SECONDS_TO_END if habits.exits_at_end_of_input else _SECONDS_IF_IT_STAYS
        if process.wait(patience) is None:
            habits.exits_at_end_of_input = False
            process.terminate()
            process.wait(_SECONDS_TO_END)

    def end(self) -> None:
        """Kills what is left of it."""
        try:
            self._piped.process.stop()
        finally:
            with suppress(Exception):
                self._stack.close()

    def _ask(self, request: Callable[[], Awaitable[Result]]) -> Result:
        return self._guarded(lambda: self._portal.call(request))

    def _guarded(self, call: Callable[[], Result]) -> Result:
        start = time.monotonic()
        try:
            return call()
        except Exception as error:
            cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        # The SDK's code for a time-out is one that a server may give to an error of its own.
        has_waited = time.monotonic() - start >= self._seconds
        if isinstance(cause, MCPError) and cause.code == REQUEST_TIMEOUT and has_waited:
            raise timed_out(self._seconds)
        if self._lost:
            raise self._lost
        if isinstance(cause, MCPError):
            raise Failed("McpError", cause.message)
        raise Failed("BadReply", f"the reply does not follow MCP: {cause}")

    @asynccontextmanager
    async def _streams(self) -> AsyncIterator[_Streams]:
        from_server, to_client = anyio.create_memory_object_stream[_Incoming]()
        from_client, to_server = anyio.create_memory_object_stream[SessionMessage]()

        async def receive() -> None:
            with from_server, suppress(anyio.BrokenResourceError):
                while message := await anyio.to_thread.run_sync(self._next_message):
                    await from_server.send(message)

        async def send() -> None:
            async for each in to_server:
                await anyio.to_thread.run_sync(self._send, each)

        with to_client, from_client, to_server:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(receive)
                tasks.start_soon(send)
                try:
                    yield to_client, from_client
                finally:
                    self._is_ending = True
                    self._piped.process.cut()  # which wakes the thread that reads
                    tasks.cancel_scope.cancel()

    def _send(self, each: SessionMessage) -> None:
        message = each.message.model_dump(by_alias=True, exclude_unset=True)
        if "method" in message:
            self._last_request = message.get("id", self._last_request)
        # The reader says why a server has gone, and a request that is not taken times out.
        with suppress(Closed, Failed):
            self._piped.send(json.dumps(message).encode() + b"\n", self._seconds)

    def _next_message(self) -> SessionMessage | None:
        """None once the server is lost. Its logs go where its stderr does."""
        process = self._piped.process
        try:
            try:
                while not (message := self._for_the_client(self._piped.lines.receive(_A_WEEK))):
                    pass
                return message
            except Closed:
                if self._is_ending:
                    return None
                raise exited(process.wait(SECONDS_TO_EXIT), last_output(process.log)) from None
        except (Failed, KeyboardInterrupt) as error:
            self._lost = error
            return None

    def _for_the_client(self, message: Message) -> SessionMessage | None:
        if "error" in message and message.get("id") is None:  # it could not read the request
            message["id"] = self._last_request
        if "id" in message:
            with suppress(ValidationError):
                return SessionMessage(jsonrpc_message_adapter.validate_python(message))
        said = json.dumps(message.get("params", message), ensure_ascii=False)
        self._piped.process.log.add(f"{said}\n".encode(errors="replace"))
        return None
