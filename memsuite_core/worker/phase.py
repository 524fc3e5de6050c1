"""One phase of a store: open, some calls, close. One JSON line answers each request."""

from __future__ import annotations

import atexit
import gc
import json
import socket
import sys
import threading
import time
import types
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import threads, wire
from .interception import INTERCEPT, hand_over
from .loading import Library
from .notice import OWN_LINE
from .operations import CLOSE, LOAD, OPEN, READ, RECALL, REMEMBER, SAVE, WRITE, is_id, operation

_LONGEST_TRACEBACK = 200
_ASYNC_FLAGS = 0x80 | 0x200  # CO_COROUTINE and CO_ASYNC_GENERATOR
_SECONDS_FOR_BACKGROUND_WRITES = 1.0


def serve(connection: socket.socket, library: Library, is_idle: Callable[[], bool]) -> None:
    phase = _Phase(library)
    for line in connection.makefile("rb"):
        request = json.loads(line)
        if request["op"] == INTERCEPT:
            hand_over(connection, request["calls"])
            continue
        reply = phase.answer(request)
        if request["op"] == CLOSE:
            reply["idle"] = is_idle()
        try:
            text = json.dumps(reply)
        except (TypeError, ValueError, RecursionError) as error:
            text = json.dumps({"error": f"expected text, but: {error}", "type": "BadReply"})
        connection.sendall(text.encode() + b"\n")
        if request["op"] == CLOSE:
            return


def describe(error: BaseException) -> str:
    try:
        message = str(error)
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _log_traceback(error: BaseException | None) -> None:
    """Prints a traceback without source lines: those are slow, and most trials raise."""
    lines: list[str] = []
    while error and len(lines) < _LONGEST_TRACEBACK:
        lines += describe(error).splitlines()
        step = error.__traceback__
        while step:
            code = step.tb_frame.f_code
            lines.append(f"  {code.co_filename}, line {step.tb_lineno}, in {code.co_name}")
            step = step.tb_next
        error = error.__cause__ or error.__context__
    with suppress(Exception):
        print("".join(f"\n{OWN_LINE}{line}" for line in lines), file=sys.__stderr__)


class _Phase:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._instance: Any = None
        self._loop: Any = None
        self._wrote = False
        self._threads_at_start = set(threading.enumerate())

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        name = request["op"]
        try:
            if name == OPEN:
                self._open(request)
                return {"result": None}
            if name == CLOSE:
                self._close()
                return {"result": None}
            if not hasattr(self._instance, name):
                return {"unsupported": f"the adapter has no {name} method"}
            return {"result": self._call(name, request)}
        except BaseException as error:
            return self._explain(error)

    def _explain(self, error: BaseException) -> dict[str, Any]:
        _log_traceback(error)
        words = describe(error)
        if is_declared := self._library.is_declared(error):
            if self._library.is_the_stores_own(error):
                return {"refused": words}
            words += " (raised by the adapter, not by the installed package)"
        elif isinstance(error, NotImplementedError):
            return {"unsupported": words}
        kind = type(error)
        name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
        return {"error": words, "type": kind.__name__, "class": name, "declared": is_declared}

    def _open(self, request: dict[str, Any]) -> None:
        cls = self._library.classes[request.get("class", "adapter")]
        folders = Path(request["store"]), Path(request["private"])

        async def construct() -> Any:
            return cls(*folders)

        # An async library may want a running loop in its constructor.
        constructed_in_loop = any(
            all(_is_async(cls, name) for name in pair)
            for pair in [(WRITE, READ), (REMEMBER, RECALL)]
        )
        try:
            self._instance = self._finish(construct()) if constructed_in_loop else cls(*folders)
        except RuntimeError as error:
            if not constructed_in_loop or "running" not in str(error):
                raise
            self._instance = cls(*folders)  # it runs a loop of its own

    def _call(self, name: str, request: dict[str, Any]) -> Any:
        arguments = [request[key] for key in operation(name).arguments]
        if name == SAVE:
            arguments = wire.decode(arguments)
        self._wrote |= operation(name).writes
        result = self._finish(getattr(self._instance, name)(*arguments))
        if operation(name).writes:
            return result if operation(name).gives_id and is_id(result) else None
        result = list(result) if isinstance(result, Iterator) else result
        return wire.encode(result) if name == LOAD else result

    def _finish(self, result: Any) -> Any:
        if isinstance(result, types.AsyncGeneratorType):
            result = _collect(result)
        if not hasattr(result, "__await__"):
            return result
        if self._loop is None:
            import asyncio

            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        return self._loop.run_until_complete(result)

    def _close(self) -> None:
        """Do what an ordinary exit does for a store, without the cost of unloading modules."""
        if hasattr(self._instance, "close"):
            self._finish(self._instance.close())
        self._instance = None
        gc.collect()
        for stop_thread_pools in reversed(getattr(threading, "_threading_atexits", [])):
            stop_thread_pools()
        deadline = time.monotonic() + _SECONDS_FOR_BACKGROUND_WRITES * self._wrote
        threads.wait_for(lambda: [each for each in self._threads() if not each.daemon], deadline)
        atexit._run_exitfuncs()  # these may stop a daemon thread, or hand it its last work
        threads.wait_for(self._threads, deadline)
        if self._loop and not self._loop.is_running():
            self._loop.close()  # a process that holds no descriptor need not be waited for

    def _threads(self) -> list[threading.Thread]:
        """The threads that the phase started, less native ones, which cannot be joined."""
        found = set(threading.enumerate()) - self._threads_at_start
        return [each for each in found if not isinstance(each, threading._DummyThread)]


def _is_async(cls: Any, name: str) -> bool:
    code = getattr(getattr(cls, name, None), "__code__", None)
    return bool(code and code.co_flags & _ASYNC_FLAGS)


async def _collect(items: Any) -> list[Any]:
    return [item async for item in items]
