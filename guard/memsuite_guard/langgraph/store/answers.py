"""Answers a batch. It filters, orders and pages by itself, since a store could cheat at those."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from langgraph.store.base import (
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    SearchItem,
    SearchOp,
)

from memsuite_guard.guard import Guard
from memsuite_guard.langgraph.store.expiry import refresh
from memsuite_guard.langgraph.store.items import Items, keys_of
from memsuite_guard.langgraph.store.namespace import Found, Inner

T = TypeVar("T")


class Answers:
    def __init__(self, guard: Guard, inner: Inner) -> None:
        self._guard = guard
        self._inner = inner
        self._items = Items(guard, inner)
        self._backend = inner.backend

    async def batch(self, ops: Sequence[Op]) -> list[Any]:
        """As in the bare stores, the reads come before the writes, and a key's last write wins."""
        answers: list[Any] = [None] * len(ops)
        for place, op in enumerate(ops):
            if isinstance(op, SearchOp | ListNamespacesOp):
                (answers[place],) = await self._watch(
                    self._search(op) if isinstance(op, SearchOp) else self._list_namespaces(op),
                    partial(self._unverified, [op]),
                )
        gets = {place: op for place, op in enumerate(ops) if isinstance(op, GetOp)}
        puts = list({op[:2]: op for op in ops if isinstance(op, PutOp)}.values())
        got: list[Any] = []
        if gets and puts:
            got = await self._get_and_write([*gets.values()], puts)
        elif gets:
            asked = [*gets.values()]
            got = await self._watch(self._get(asked), partial(self._unverified, asked))
        elif puts:
            await self._guard.watch_write(self._items.write(puts), blocking=self._inner.blocking)
        for place, answer in zip(gets, got, strict=True):
            answers[place] = answer
        return answers

    async def _get(self, gets: Sequence[GetOp]) -> list[Item | None]:
        return await self._handed_out(gets, await self._items.get(gets))

    async def _get_and_write(self, gets: Sequence[GetOp], puts: Sequence[PutOp]) -> list[Any]:
        """No other writer comes between the two."""
        found = None

        async def verified() -> list[Any]:
            nonlocal found
            async with self._items.locked(keys_of([*gets, *puts])) as ledgers:
                found = await self._items.get_locked(ledgers, gets)
                await self._items.write(puts, ledgers)
            return await self._handed_out(gets, found)

        async def unverified() -> list[Any]:
            if found is not None:  # The alarm came after the write.
                return await self._handed_out(gets, found)
            answers = await self._unverified(gets)
            await self._guard.watch_write(self._items.write(puts), blocking=self._inner.blocking)
            return answers

        return await self._watch(verified(), unverified)

    async def _handed_out(self, gets: Sequence[GetOp], found: Sequence[Found]) -> list[Item | None]:
        by_key = {(each.item.namespace, each.item.key): each for each in found}
        answers = [by_key.get(op[:2]) for op in gets]
        await refresh(
            self._items, [a for a, op in zip(answers, gets, strict=True) if a and op.refresh_ttl]
        )
        return [answer and Item(**self._fields(answer.item)) for answer in answers]

    async def _search(self, op: SearchOp) -> list[Any]:
        is_ranked = bool(op.query and getattr(self._backend.store, "index_config", None))
        if is_ranked:
            scored = await self._items.ranked(op)
        else:
            found = await self._items.under(op.namespace_prefix)
            if self._backend.lists_newest_first:
                found.sort(key=lambda each: each.note.stamp, reverse=True)
            scored = [(each, None) for each in found]
        if op.filter:
            picked = self._backend.matching([each.item for each, _ in scored], op.filter)
            scored = [scored[place] for place in picked]
        page = _page(scored, 0 if is_ranked else op.offset, op.limit)
        if op.refresh_ttl:
            await refresh(self._items, [each for each, _ in page])
        return [[SearchItem(**self._fields(each.item), score=score) for each, score in page]]

    async def _list_namespaces(self, op: ListNamespacesOp) -> list[Any]:
        if not self._guard.enforce:  # The heads know nothing of what is not yet adopted.
            return await self._inner.batch([op])
        conditions = op.match_conditions or ()
        start = next((c.path for c in conditions if c.match_type == "prefix"), ())
        prefix = tuple(start[: start.index("*")] if "*" in start else start)
        found = {
            namespace[: op.max_depth]
            for namespace in await self._items.namespaces(prefix)
            if all(_meets(namespace, condition) for condition in conditions)
        }
        return [_page(sorted(found, key=".".join), op.offset, op.limit)]

    async def _unverified(self, ops: Sequence[Op]) -> list[Any]:
        answers = await self._inner.batch(ops)
        for answer in answers:
            for item in answer if isinstance(answer, list) else filter(None, [answer]):
                item.value = self._backend.loaded(item.value)
        return answers

    def _fields(self, item: Item) -> dict[str, Any]:
        fields = {name: getattr(item, name) for name in Item.__slots__}
        return fields | {"value": self._backend.loaded(item.value)}

    def _watch(self, read: Awaitable[T], otherwise: Callable[[], Awaitable[T]]) -> Awaitable[T]:
        return self._guard.watch(read, otherwise, blocking=self._inner.blocking)


def _page(found: Sequence[T], offset: int, limit: int | None) -> list[T]:
    """As in SQLite, a limit below zero is none."""
    return list(found[max(0, offset) :][: None if limit is None or limit < 0 else limit])


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    size = len(condition.path)
    part = (
        namespace[:size] if condition.match_type == "prefix" else namespace[len(namespace) - size :]
    )
    return len(namespace) >= size and all(
        wanted in ("*", label) for wanted, label in zip(condition.path, part, strict=True)
    )
