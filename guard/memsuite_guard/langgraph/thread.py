"""One thread's reads and writes, each a step of the protocol under the thread's lock."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager, suppress

from langgraph.checkpoint.base import WRITES_IDX_MAP

from memsuite_guard.errors import Tampered
from memsuite_guard.fetching import fetch
from memsuite_guard.guard import Guard, Intent
from memsuite_guard.heads.interface import HELD, Entry
from memsuite_guard.langgraph.inner import Inner
from memsuite_guard.langgraph.layouts import Draft, Packed
from memsuite_guard.langgraph.records import CHECKPOINTS, Place, Served, Write, config_of
from memsuite_guard.langgraph.verify import (
    WHOLE,
    Range,
    Verified,
    harmless,
    reached,
    spans_for,
    verified,
)
from memsuite_guard.ledger import Ledger, by_name, erase, is_held
from memsuite_guard.names import name_of, parts_of
from memsuite_guard.seals import Record, Scope


class Thread:
    def __init__(self, guard: Guard, scope: Scope, inner: Inner) -> None:
        self.id = scope.id
        self.scope = scope
        self.inner = inner
        self._guard = guard
        self._layout = inner.layout

    def locked(
        self, lane: str | None = None, writing: Sequence[Record] = (), also: Collection[bytes] = ()
    ) -> AbstractAsyncContextManager[list[Ledger]]:
        """Writes that could have a name in common must have the same lane."""
        intent = Intent(self, writing, also)
        return self._guard.ledgers([intent], blocking=self.inner.blocking, lane=lane)

    async def get(self, namespace: str, checkpoint_id: str | None) -> Served | None:
        found = await self._read(Range(namespace, checkpoint_id, limit=1), "get_tuple")
        return found[0] if found else None

    async def read(self, wanted: Range) -> list[Served]:
        asked = wanted if self._layout.is_known else wanted._replace(limit=None)
        return (await self._read(asked, "list"))[: wanted.limit]

    async def whole(self, ledger: Ledger, *, final: bool = True, reseal: bool = False) -> Verified:
        served, entries = await self.unverified(WHOLE), await ledger.everything()
        found = verified(ledger, WHOLE, served, by_name(entries), is_sorted=self._layout.is_known)
        met = reached(WHOLE, found, entries)
        spared = set() if final else harmless(found, met)
        await ledger.settle(found.matches, set(met) - spared, final=True, reseal=reseal)
        if spared:
            await ledger.doubt()
        return found._replace(entries=[entry._replace(state=HELD) for entry in found.entries])

    async def review(self, ledger: Ledger, *, final: bool) -> None:
        await self.whole(ledger, final=final)

    async def if_erased(self, entries: Sequence[Entry]) -> list[Entry] | None:
        """No read shows the pending writes of a checkpoint that a running graph has yet to put."""
        with suppress(Tampered):
            if not await self.unverified(Range(limit=1)):
                places = {e.name: name_of(*parts_of(e.name)[:3]) for e in entries}
                pending = [e for e in entries if parts_of(e.name)[0] == CHECKPOINTS]
                return [entry for entry in pending if places[entry.name] not in places]
        return None

    async def unverified(self, wanted: Range, method: str = "list") -> list[Served]:
        async def read(thread_id: str) -> list[Served]:
            config = config_of(thread_id, wanted.namespace, wanted.id)
            if method == "get_tuple":
                listed = filter(None, [await self.inner.call(method, config)])
            else:
                before = wanted.before and config_of(thread_id, wanted.namespace, wanted.before)
                listed = await self.inner.call(method, config, before=before, limit=wanted.limit)
            return [Served.of(saved, self._layout) for saved in listed]

        return await fetch(self.scope, read(self.id), lambda: read(self.id + secrets.token_hex(8)))

    async def put(self, place: Place, parent: str | None, draft: Draft, metadata: object) -> None:
        def records_of(packed: Packed) -> list[Record]:
            blobs = [place.blob_record(*each) for each in packed.blobs.items()]
            return [place.record(packed.body, metadata, parent), *blobs]

        names = {blob: place.blob_name(blob) for blob in draft.blobs}
        # A guess, which saves asking the heads first.
        packed = draft.pack(draft.unchanged, ())
        guess = draft.unchanged, parent
        async with self.locked(place.namespace, records_of(packed), names.values()) as (ledger,):
            known = {
                blob: ledger.known[name] for blob, name in names.items() if name in ledger.known
            }
            present = frozenset(blob for blob, entries in known.items() if is_held(entries))
            if self._layout.keeps_first_parent and place.name in ledger.known:
                parent = ledger.known[place.name][0].note or None
            if (present, parent) != guess:
                await ledger.withdraw()
                packed = draft.pack(present, known.keys())
                await ledger.intend(records_of(packed))
            config = config_of(self.id, place.namespace, parent)
            await self.inner.write("put", config, packed.checkpoint, metadata, packed.new_versions)
            await ledger.commit()

    async def put_writes(self, place: Place, writes: Sequence[Write], task: str, path: str) -> None:
        replaces = all(write.channel in WRITES_IDX_MAP for write in writes)
        slots: dict[bytes, Record] = {}
        rivals = []  # Savers differ on which of these stands.
        for position, write in enumerate(writes):
            record = place.write_record(write, WRITES_IDX_MAP.get(write.channel, position), path)
            if replaces:
                slots[record.name] = record
            elif write.channel in WRITES_IDX_MAP and not self._layout.is_known:
                rivals.append(record._replace(if_taken="either"))
            else:
                slots.setdefault(record.name, record._replace(if_taken="ignore"))
        handed = [(write.channel, write.value) for write in writes]
        async with self.locked(task, [*slots.values(), *rivals]) as (ledger,):
            await self.inner.write("put_writes", config_of(self.id, *place), handed, task, path)
            await ledger.commit()

    async def erase(self) -> None:
        async with self.locked() as ledgers:
            await erase(ledgers, lambda: self.inner.write("delete_thread", self.id))

    async def _read(self, wanted: Range, method: str) -> list[Served]:
        """An answer that agrees with seals at rest is right. Any other may have met a writer."""
        is_sorted, blocking = self._layout.is_known, self.inner.blocking
        with suppress(Tampered):
            served = await self.unverified(wanted, method)
            spans = spans_for(wanted, served)
            entries = await self._guard.peek(self.scope, spans, blocking=blocking)
            if entries is not None:
                seals = self._guard.seals(self.scope)
                return verified(seals, wanted, served, by_name(entries), is_sorted=is_sorted).served
        async with self.locked() as (ledger,):
            await ledger.review_if_overdue()
            served = await self.unverified(wanted, method)
            entries = await ledger.entries.select(spans_for(wanted, served))
            found = verified(ledger, wanted, served, by_name(entries), is_sorted=is_sorted)
            await ledger.settle(found.matches, reached(wanted, found, entries))
            return found.served
