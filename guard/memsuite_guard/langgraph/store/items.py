"""A long-term store's reads and writes, each a step of the protocol."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from langgraph.store.base import GetOp, PutOp, SearchOp

from memsuite_guard.errors import Tampered
from memsuite_guard.guard import Guard, Intent
from memsuite_guard.heads.interface import Entry
from memsuite_guard.langgraph.store.namespace import Found, Inner, Namespace, Served, name_of_item
from memsuite_guard.langgraph.store.notes import Note
from memsuite_guard.ledger import ByName, Ledger, is_at_rest
from memsuite_guard.names import only
from memsuite_guard.seals import Record, Scope

Ledgers = Mapping[str, Ledger]
Keys = dict[str, set[str]]
"""Both are by namespace."""


class Items:
    def __init__(self, guard: Guard, inner: Inner) -> None:
        self.guard = guard
        self.inner = inner

    def namespace(self, name: str) -> Namespace:
        return Namespace(self.inner, name, enforce=self.guard.enforce)

    @asynccontextmanager
    async def locked(
        self, namespaces: Iterable[str], intents: Mapping[str, Intent] = {}
    ) -> AsyncIterator[Ledgers]:
        asked = {name: intents.get(name) or Intent(self.namespace(name)) for name in namespaces}
        async with self.guard.ledgers([*asked.values()], blocking=self.inner.blocking) as ledgers:
            yield dict(zip(asked, ledgers, strict=True))

    async def get(self, ops: Sequence[GetOp]) -> list[Found]:
        """An answer that agrees with seals at rest is right. Any other may have met a writer."""
        keys = keys_of(ops)
        if (found := await self._at_rest(await self.inner.get(ops), keys)) is not None:
            return found
        async with self.locked(keys) as ledgers:
            return await self.get_locked(ledgers, ops)

    async def get_locked(self, ledgers: Ledgers, ops: Sequence[GetOp]) -> list[Found]:
        for ledger in ledgers.values():
            await ledger.review_if_overdue()
        served, found = _by_namespace(await self.inner.get(ops)), []
        for name, keys in keys_of(ops).items():
            namespace, ledger = self.namespace(name), ledgers[name]
            entries = await namespace.entries_of(ledger, keys)
            found += await namespace.settled(ledger, served[name], entries)
        return found

    async def under(self, prefix: tuple[str, ...]) -> list[Found]:
        """Every item under the prefix, in the store's order. It never holds two locks."""
        scopes = self.inner.scope(".".join(prefix)).and_below
        served = await self.inner.under(prefix)
        sealed = await self.guard.heads.scan(scopes, blocking=self.inner.blocking)
        found = self._all_at_rest(prefix, served, sealed)
        if busy := next((name for name in found if found[name] is None), None):
            # While this one is locked no batch that includes it is half done, so look again.
            async with self.locked([busy]) as ledgers:
                served = await self.inner.under(prefix)
                found = self._all_at_rest(prefix, served, await ledgers[busy].entries.scan(scopes))
                if found.get(busy, []) is None:
                    found[busy] = await self.namespace(busy).whole(ledgers[busy])
        for name in [name for name in found if found[name] is None]:
            async with self.locked([name]) as ledgers:
                found[name] = await self.namespace(name).whole(ledgers[name])
        return [each for answer in found.values() for each in answer or ()]

    async def ranked(self, op: SearchOp) -> list[tuple[Found, float | None]]:
        """What the store's index picks, each verified, with its score."""
        try:
            served = await self.inner.search(op)
        except Exception:
            # The embedder or the filter may be at fault. Only a plain read can blame an item.
            try:
                await self.under(op.namespace_prefix)
            except Tampered as alarm:
                raise alarm from None
            raise
        gets = [GetOp(each.item.namespace, each.item.key) for each in served]
        start = ".".join(op.namespace_prefix)
        if len(set(gets)) < len(gets) or not all(is_under(s.namespace, start) for s in served):
            raise Tampered(start, "order", "namespace")
        found = await self._at_rest(served, keys_of(gets))
        if found is None:
            found = await self.get(gets)
        current = {(each.item.namespace, each.item.key): each for each in found}
        return [
            (current[get[:2]], getattr(each.item, "score", None))
            for get, each in zip(gets, served, strict=True)
            if get[:2] in current
        ]

    async def write(self, puts: Sequence[PutOp], ledgers: Ledgers | None = None) -> None:
        """One call of the store, and at most one op for each key. Without `ledgers` it locks."""
        records, deleted = defaultdict(list), keys_of(op for op in puts if op.value is None)
        for stamp, op in enumerate(puts, time.time_ns()):
            if op.value is not None:
                name, note = ".".join(op.namespace), Note.new(stamp, op.ttl).text
                digest = self.namespace(name).digest(op.value, stamp)
                records[name].append(Record(name_of_item(op.key), digest, note))
        intents = {
            name: Intent(self.namespace(name), records[name], [*map(name_of_item, deleted[name])])
            for name in keys_of(puts)
        }
        if ledgers is None:
            async with self.locked(intents, intents) as ledgers:
                await self._write(puts, intents, ledgers)
            return
        for name, (_, writing, also) in intents.items():
            await ledgers[name].intend(writing, also)
        await self._write(puts, intents, ledgers)

    async def namespaces(self, prefix: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Those that have an item, by the heads. Where these cannot tell, by a read."""
        found = []
        for name, notes in (await self.notes(prefix)).items():
            namespace = self.namespace(name)
            if not notes or notes[-1].has_expired:
                async with self.locked([name]) as ledgers:
                    if not await namespace.whole(ledgers[name]):
                        continue
            found.append(namespace.labels)
        return found

    async def _write(
        self, puts: Sequence[PutOp], intents: Mapping[str, Intent], ledgers: Ledgers
    ) -> None:
        for name, intent in intents.items():
            if going := [e for item in intent.also for e in ledgers[name].known.get(item, ())]:
                await ledgers[name].leave(going)
        await self.inner.batch(puts)
        written = [GetOp(op.namespace, op.key) for op in puts if op.value is not None]
        served = _by_namespace(await self.inner.get(written))
        for name, intent in intents.items():
            ledger, now = ledgers[name], {each.name: each for each in served[name]}
            await ledger.commit(
                {
                    record.name: _with_times(record, now[record.name], ledger.known)
                    for record in intent.writing
                    if record.name in now
                }
            )
        if len(written) < len(puts):
            await next(iter(ledgers.values())).entries.scrub()

    async def notes(self, prefix: tuple[str, ...]) -> dict[str, list[Note]]:
        """For each namespace, the notes of its held items with the first and the last deadline."""
        scopes = self.inner.scope(start := ".".join(prefix)).and_below
        found = await self.guard.heads.scopes(scopes, blocking=self.inner.blocking)
        named = {Scope.of(scope).id: notes for scope, notes in found.items()}
        return {name: [*map(Note.of, named[name])] for name in named if is_under(name, start)}

    async def _at_rest(self, served: Sequence[Served], keys: Keys) -> list[Found] | None:
        found, answers = [], _by_namespace(served)
        for name in keys:
            spans = [only(name_of_item(key)) for key in keys[name]]
            scope = self.inner.scope(name)
            entries = await self.guard.peek(scope, spans, blocking=self.inner.blocking)
            if entries is None or (more := self._at_rest_in(name, answers[name], entries)) is None:
                return None
            found += more
        return found

    def _all_at_rest(
        self, prefix: tuple[str, ...], served: Sequence[Served], sealed: Sequence[tuple[str, Entry]]
    ) -> dict[str, list[Found] | None]:
        start, answers, by_scope = ".".join(prefix), _by_namespace(served), defaultdict(list)
        for scope, entry in sealed:
            by_scope[scope].append(entry)
        entries = {Scope.of(scope).id: each for scope, each in by_scope.items()}
        return {
            name: self._at_rest_in(name, answers.get(name, []), entries.get(name, []))
            for name in answers | entries
            if is_under(name, start)
        }

    def _at_rest_in(
        self, name: str, served: Sequence[Served], entries: Sequence[Entry]
    ) -> list[Found] | None:
        namespace = self.namespace(name)
        with suppress(Tampered):
            if is_at_rest(entries):
                return namespace.at_rest(self.guard.seals(namespace.scope), served, entries)
        return None


def is_under(namespace: str, prefix: str) -> bool:
    return not prefix or f"{namespace}.".startswith(f"{prefix}.")


def keys_of(ops: Iterable[GetOp | PutOp]) -> Keys:
    keys: Keys = defaultdict(set)
    for op in ops:
        keys[".".join(op.namespace)].add(op.key)
    return keys


def _by_namespace(served: Iterable[Served]) -> dict[str, list[Served]]:
    found = defaultdict(list)
    for each in served:
        found[each.namespace].append(each)
    return found


def _with_times(record: Record, served: Served, known: ByName) -> str:
    """An update keeps `created_at`, or sets it anew. Any other is an edit, which must stay one."""
    created, earlier = served.created, known.get(record.name, ())
    is_anew = abs(served.item.updated_at - served.item.created_at) < timedelta(seconds=1)
    if earlier and is_at_rest(earlier) and not is_anew:
        created = Note.of(earlier[0].note).created or created
    return Note.of(record.note)._replace(created=created, updated=served.updated).text
