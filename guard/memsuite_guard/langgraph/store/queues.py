"""An async caller's batches, which run on if it is cancelled, as they do in the bare stores."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from langgraph.store.base import Op, PutOp

_GATHERING_SECONDS = 1  # After that they wait at the lock, where `timeout` counts.


class _Waiting(NamedTuple):
    puts: list[Op]
    written: "asyncio.Future[list[Any]]"


class Queues:
    """Puts to one namespace join up while an earlier batch has its lock, and keep their order."""

    def __init__(self, batch: Callable[[Sequence[Op]], Awaitable[list[Any]]], joins: bool) -> None:
        """`joins` is for a store that joins calls itself, where they fail together as well."""
        self._batch = batch
        self._joins = joins
        self._running: set[asyncio.Future[Any]] = set()
        self._waiting: dict[object, _Waiting] = {}
        self._last: dict[object, asyncio.Future[Any]] = {}

    async def run(self, ops: Sequence[Op]) -> list[Any]:
        namespaces = {op.namespace if isinstance(op, PutOp) else None for op in ops}
        if not self._joins or len(namespaces) != 1 or None in namespaces:
            return await asyncio.shield(self._start(self._batch(ops)))
        key = asyncio.get_running_loop(), *namespaces
        if key not in self._waiting:
            self._waiting[key] = _Waiting([], self._start(self._write(key, self._last.get(key))))
            self._last[key] = self._waiting[key].written
        puts, written = self._waiting[key]
        puts += ops
        await asyncio.shield(written)
        return [None] * len(ops)

    async def _write(self, key: object, before: "asyncio.Future[Any] | None") -> list[Any]:
        try:
            if before:
                await asyncio.wait([before], timeout=_GATHERING_SECONDS)
        finally:
            puts, written = self._waiting.pop(key)
        try:
            return await self._batch(puts)
        finally:
            if self._last.get(key) is written:
                del self._last[key]

    def _start(self, work: Awaitable[list[Any]]) -> "asyncio.Future[list[Any]]":
        self._running.add(task := asyncio.ensure_future(work))
        task.add_done_callback(self._running.discard)
        return task
