"""Keeps the heads' deadlines in step with the store's, as reads refresh and sweeps remove."""

import weakref
from collections.abc import Awaitable, Iterable
from typing import Any

from langgraph.store.base import BaseStore, GetOp, PutOp

from memsuite_guard.guard import Guard
from memsuite_guard.heads.interface import HELD, Entry
from memsuite_guard.langgraph.store.backends import backend_of
from memsuite_guard.langgraph.store.items import Items, keys_of
from memsuite_guard.langgraph.store.namespace import Found, Inner
from memsuite_guard.langgraph.store.notes import Note, deadline_in
from memsuite_guard.names import parts_of
from memsuite_guard.report import Report
from memsuite_guard.waiting import run_blocking

_KEYS_IN_A_BATCH = 900  # An old SQLite takes 999 values.


async def refresh(items: Items, found: Iterable[Found]) -> None:
    """The deadline in the heads is never later than the store's, even if this is cut short."""
    renewal = items.inner.backend.renewal
    due = [f for f in found if f.note.ttl is not None and renewal(f.note.ttl) is not None]
    if not (gets := [GetOp(each.item.namespace, each.item.key, True) for each in due]):
        return
    async with items.locked(keys := keys_of(gets)) as ledgers:
        renewed: dict[str, list[Entry]] = {name: [] for name in ledgers}
        for name, ledger in ledgers.items():
            sooner = []
            for entry in await items.namespace(name).entries_of(ledger, keys[name]):
                if (note := Note.of(entry.note)).ttl is not None:
                    deadline = deadline_in(renewal(note.ttl) or 0)
                    moved = entry._replace(note=note._replace(deadline=deadline).text)
                    sooner += [moved] if deadline < note.deadline else []
                    renewed[name] += [moved] if entry.state == HELD else []
            await ledger.change(sooner, sync=True)
        await items.inner.batch(gets)
        # A sweep may have come first, for an item that had expired.
        there = {(each.namespace, each.name) for each in await items.inner.get(gets)}
        for name, ledger in ledgers.items():
            await ledger.change(entry for entry in renewed[name] if (name, entry.name) in there)


def take_over_sweeps(store: BaseStore, guard: Guard, name: str, *, is_async: bool) -> None:
    """On the store itself, since that is where its own sweeper looks."""
    own = type(store).sweep_ttl  # type: ignore[attr-defined]
    weak: Any = weakref.ref(store)  # In a cycle, an async store could not end its task in time.

    async def sweep(blocking: bool = False) -> int:
        store = weak()
        count: int = own(store) if blocking else await own(store)
        if pipe := getattr(store, "pipe", None):
            # Otherwise the next put would count its TTL from the start of this sweep.
            pipe.sync() if blocking else await pipe.sync()
        await _forget_expired(Items(guard, Inner(backend_of(store), name, blocking)))
        return count

    vars(store)["sweep_ttl"] = sweep if is_async else lambda: run_blocking(sweep(blocking=True))


async def _forget_expired(items: Items) -> None:
    """Drops the seals of what has gone, so that none of it can come back."""
    notes = await items.notes(())
    names = [name for name in notes if notes[name] and notes[name][0].has_expired]

    def forget(name: str) -> Awaitable[None]:
        return items.guard.watch(_forget_expired_in(items, name), blocking=items.inner.blocking)

    await Report.of("namespace", names, forget)  # The next sweep tries a failed one again.


async def _forget_expired_in(items: Items, name: str) -> None:
    labels = items.namespace(name).labels
    async with items.locked([name]) as ledgers:
        held = [entry for entry in await ledgers[name].everything() if entry.state == HELD]
        keys = [parts_of(entry.name)[1] for entry in held if Note.of(entry.note).has_expired]
        for first in range(0, len(keys), _KEYS_IN_A_BATCH):
            gets = [GetOp(labels, key) for key in keys[first : first + _KEYS_IN_A_BATCH]]
            await items.get_locked(ledgers, gets)
            live = {each.item.key for each in await items.inner.get(gets)}
            # A store that omits what has expired may still have its row, which no read shows.
            if gone := [PutOp(labels, op.key, None) for op in gets if op.key not in live]:
                await items.write(gone, ledgers)
