"""One namespace of a long-term store, and whether its seals vouch for what the store returned."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, NamedTuple

from langgraph.store.base import GetOp, Item, Op, SearchOp

from memsuite_guard.fetching import fetch
from memsuite_guard.heads.interface import ARRIVING, HELD, LEAVING, Entry
from memsuite_guard.keys import digest_of
from memsuite_guard.langgraph.store.backends import Backend
from memsuite_guard.langgraph.store.notes import Note
from memsuite_guard.ledger import Ledger, by_name, is_at_rest, is_held
from memsuite_guard.names import name_of, only
from memsuite_guard.seals import Match, Scope, Seals

ALL = 2**31 - 1


def name_of_item(key: str) -> bytes:
    return name_of("k", key)


class Served(NamedTuple):
    """An item as the store returned it."""

    item: Item
    namespace: str
    name: bytes
    created: str
    updated: str

    @classmethod
    def of(cls, item: Item) -> "Served":
        if not isinstance(item.value, dict):
            raise TypeError("a value must be an object")
        times = _text(item.created_at), _text(item.updated_at)
        return cls(item, ".".join(item.namespace), name_of_item(item.key), *times)


class Found(NamedTuple):
    """An item that has been verified."""

    item: Item
    note: Note


class Inner(NamedTuple):
    """The wrapped store, through its sync method or the async one."""

    backend: Backend
    name: str
    blocking: bool

    def scope(self, namespace: str) -> Scope:
        return Scope("namespace", self.name, namespace)

    async def batch(self, ops: Sequence[Op]) -> list[Any]:
        if self.blocking:
            return list(self.backend.store.batch(ops))
        return await self.backend.abatch(ops)

    async def get(self, ops: Sequence[GetOp]) -> list[Served]:
        async def read(root: tuple[str, ...]) -> list[Served]:
            items = await self.batch([GetOp(root + op.namespace, op.key, False) for op in ops])
            return [Served.of(item) for item in items if item]

        if not (ops := list({op[:2]: op for op in ops}.values())):
            return []
        common = ".".join(_common_start([op.namespace for op in ops]))
        return await fetch(self.scope(common), read(()), lambda: read(_nowhere()))

    async def search(self, op: SearchOp) -> list[Served]:
        (items,) = await self.batch([op._replace(refresh_ttl=False)])
        return list(map(Served.of, items))

    async def under(self, prefix: tuple[str, ...]) -> list[Served]:
        everything = self.search(SearchOp(prefix, limit=ALL))
        nothing = SearchOp(_nowhere() + prefix, limit=ALL)
        return await fetch(self.scope(".".join(prefix)), everything, lambda: self.search(nothing))


class Namespace:
    def __init__(self, inner: Inner, name: str, *, enforce: bool) -> None:
        self.scope = inner.scope(name)
        self.labels = tuple(name.split(".")) if name else ()
        self._inner = inner
        self._backend = inner.backend
        self._omits_expired = inner.backend.omits_expired
        self._hides_expired = self._omits_expired and enforce

    def digest(self, value: object, stamp: int) -> bytes:
        return digest_of([value, stamp], as_jsonb=self._backend.is_jsonb)

    def match(self, seals: Seals, served: Served, candidates: Sequence[Entry]) -> Match:
        """The entry comes back with the store's times in its note."""
        for entry in candidates:
            note = Note.of(entry.note)
            try:
                digest = self.digest(served.item.value, note.stamp)
            except (TypeError, ValueError, RecursionError):
                raise seals.alarm("unreadable") from None
            if not seals.vouches(entry, digest):
                continue
            if not note.updated:
                note = note._replace(created=served.created, updated=served.updated)
                return Match(entry._replace(note=note.text), digest)
            if (note.created, note.updated) == (served.created, served.updated):
                return Match(entry, digest)
        raise seals.alarm("changed" if candidates else "unsealed", candidates)

    def verified(
        self, seals: Seals, served: Sequence[Served], entries: Iterable[Entry]
    ) -> tuple[list[Found], list[Match]]:
        """`entries` are the seals of every key that the store was asked for."""
        known, names = by_name(entries), {each.name for each in served}
        if len(names) < len(served):
            raise seals.alarm("order")
        matches = [self.match(seals, each, known.get(each.name, ())) for each in served]
        for candidates in map(known.__getitem__, known.keys() - names):
            if is_held(candidates) and not any(Note.of(e.note).may_be_gone for e in candidates):
                raise seals.alarm("missing")
        found = [
            Found(each.item, Note.of(match.entry.note))
            for each, match in zip(served, matches, strict=True)
        ]
        return [f for f in found if not (self._hides_expired and f.note.has_expired)], matches

    def at_rest(
        self, seals: Seals, served: Sequence[Served], entries: Sequence[Entry]
    ) -> list[Found] | None:
        """None if the heads have something to learn from this answer, which needs the lock."""
        found, matches = self.verified(seals, served, entries)
        is_known = {match.entry for match in matches}.issuperset(self._droppable(entries))
        return found if is_known else None

    async def settled(
        self,
        ledger: Ledger,
        served: Sequence[Served],
        entries: Sequence[Entry],
        *,
        final: bool = False,
        reseal: bool = False,
    ) -> list[Found]:
        found, matches = self.verified(ledger, served, entries)
        names = {each.name for each in served}
        reached = {*self._droppable(entries), *(e for e in entries if e.name in names)}
        await ledger.settle(matches, reached, final=final, reseal=reseal)
        return found

    async def entries_of(self, ledger: Ledger, keys: Collection[str]) -> list[Entry]:
        return (
            await ledger.entries.select([only(name_of_item(key)) for key in keys]) if keys else []
        )

    async def stored(self) -> list[Served]:
        """Unverified. Someone else may have written a namespace that no search can name."""
        prefix = tuple(takewhile(lambda label: label and "\0" not in label, self.labels))
        return [each for each in await self._inner.under(prefix) if each.namespace == self.scope.id]

    async def whole(self, ledger: Ledger, *, reseal: bool = False) -> list[Found]:
        await ledger.review_if_overdue()
        served, entries = await self.stored(), await ledger.everything()
        return await self.settled(ledger, served, entries, final=reseal, reseal=reseal)

    async def review(self, ledger: Ledger, *, final: bool) -> None:
        """Keys do not depend on each other, so until it is final it decides only the removals."""
        known = by_name(await ledger.everything())
        names = {name for name, entries in known.items() if not is_at_rest(entries)}
        if not final:
            if any(entry.state == ARRIVING for name in names for entry in known[name]):
                await ledger.doubt()
            names = {name for name in names if any(e.state == LEAVING for e in known[name])}
        if names:
            # A failed put may have a key that the store cannot even look up.
            served = [each for each in await self.stored() if each.name in names]
            entries = [entry for name in names for entry in known[name]]
            await self.settled(ledger, served, entries, final=final)

    async def if_erased(self, entries: Sequence[Entry]) -> list[Entry] | None:
        return None if await self.stored() else []

    def _droppable(self, entries: Iterable[Entry]) -> list[Entry]:
        """A store that omits an expired item still has its row, so the seal waits for the sweep."""
        return [
            entry
            for entry in entries
            if not (self._omits_expired and entry.state == HELD and Note.of(entry.note).may_be_gone)
        ]


def _text(time: datetime) -> str:
    """PostgreSQL gives a time in the zone of the connection that asks."""
    return (time.astimezone(UTC) if time.tzinfo else time).isoformat()


def _nowhere() -> tuple[str]:
    return (secrets.token_hex(8),)


def _common_start(namespaces: Sequence[tuple[str, ...]]) -> list[str]:
    columns = zip(*namespaces, strict=False)
    return [labels[0] for labels in takewhile(lambda labels: len(set(labels)) == 1, columns)]
