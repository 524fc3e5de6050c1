"""An operator's explicit steps. Only these seal a namespace from what the store holds."""

from datetime import UTC

from langgraph.store.base import ListNamespacesOp

from memsuite_guard.fetching import fetch
from memsuite_guard.langgraph.store.backends import Expiry
from memsuite_guard.langgraph.store.items import Items
from memsuite_guard.langgraph.store.namespace import ALL, Inner, Served
from memsuite_guard.langgraph.store.notes import Note, deadline_in
from memsuite_guard.ledger import by_name
from memsuite_guard.seals import Record


async def stored_namespaces(inner: Inner) -> set[str]:
    async def read(limit: int) -> set[str]:
        (namespaces,) = await inner.batch([ListNamespacesOp(limit=limit)])
        return set(map(".".join, namespaces))

    return await fetch(inner.scope(""), read(ALL), lambda: read(0))


async def verify(items: Items, name: str, *, reseal: bool = False) -> None:
    async with items.locked([name]) as ledgers:
        await items.namespace(name).whole(ledgers[name], reseal=reseal)


async def adopt(items: Items, name: str, *, replace: bool) -> None:
    namespace = items.namespace(name)
    async with items.locked([name]) as ledgers:
        if not replace and await ledgers[name].has_seals():
            return
        records, stored = [], await namespace.stored()
        expiries = items.inner.backend.expiries(name)
        for served in stored:
            note = Note.new(_stamp(served), None)
            note = note._replace(created=served.created, updated=served.updated)
            note = _with_expiry(note, expiries.get(served.item.key))
            digest = namespace.digest(served.item.value, note.stamp)
            records.append(Record(served.name, digest, note.text))
        await ledgers[name].replace_all(records)


async def accept_restore(items: Items, name: str) -> None:
    namespace = items.namespace(name)
    async with items.locked([name]) as ledgers:
        ledger, records, stored = ledgers[name], [], await namespace.stored()
        known, expiries = by_name(await ledger.everything()), items.inner.backend.expiries(name)
        for served in stored:
            entry, digest = namespace.match(ledger, served, known.get(served.name, ()))
            note = Note.of(entry.note)
            if note.ttl is not None:  # The backup lacks the refreshes since.
                note = _with_expiry(note, expiries.get(served.item.key))
            records.append(Record(entry.name, digest, note.text))
        await ledger.replace_all(records)


def _stamp(served: Served) -> int:
    updated = served.item.updated_at
    return int(updated.replace(tzinfo=updated.tzinfo or UTC).timestamp() * 10**6) * 1000


def _with_expiry(note: Note, expiry: Expiry | None) -> Note:
    """Sets the deadline a second early, since the store's answer is already a moment old."""
    if expiry is None:
        return note
    seconds_left, minutes = expiry
    return note._replace(deadline=min(note.deadline, deadline_in(seconds_left - 1)), ttl=minutes)
