"""Pruning, copying and deleting runs. The saver does each, within what the guard allows."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from memsuite_guard.errors import Tampered
from memsuite_guard.guard import Guard, Intent
from memsuite_guard.heads.interface import LEAVING
from memsuite_guard.langgraph.ancestors import DELTA_COUNTERS
from memsuite_guard.langgraph.inner import Inner
from memsuite_guard.langgraph.records import CHECKPOINTS, Place, Served
from memsuite_guard.langgraph.thread import Thread
from memsuite_guard.langgraph.verify import WHOLE, Verified
from memsuite_guard.ledger import Ledger, erase
from memsuite_guard.names import parts_of
from memsuite_guard.seals import Record

_THREADS_AT_ONCE = 1000  # By default, PostgreSQL has room for about 6,400 locks in all.


class Retention:
    def __init__(self, guard: Guard, inner: Inner, thread: Callable[[object], Thread]) -> None:
        self._guard = guard
        self._inner = inner
        self._thread = thread

    async def prune(self, thread_ids: Sequence[str], strategy: str) -> None:
        if isinstance(thread_ids, str):
            raise TypeError("thread_ids must be a list of ids, not one text.")
        threads = [self._thread(name) for name in dict.fromkeys(map(str, thread_ids))]
        if strategy == "delete":
            for first in range(0, len(threads), _THREADS_AT_ONCE):
                some = threads[first : first + _THREADS_AT_ONCE]
                async with self._locked(some) as ledgers:
                    await erase(ledgers, partial(self._prune, some, strategy))
        elif strategy == "keep_latest":
            await self._keep_latest(threads)
        else:
            raise ValueError(f"Unknown prune strategy {strategy!r}: use 'keep_latest' or 'delete'.")

    async def copy(self, source_id: str, target_id: str) -> None:
        source, target = self._thread(source_id), self._thread(target_id)
        in_the_store = partial(self._inner.write, "copy_thread", source.id, target.id)
        is_done = source.id == target.id

        async def verified() -> None:
            nonlocal is_done
            async with self._locked([source, target]) as (original, copied):
                matches = (await source.whole(original)).matches
                await copied.intend(
                    [Record(e.name, digest, e.note, "either") for e, digest in matches]
                )
                await copied.doubt()  # The target may have records, and savers differ on those.
                await in_the_store()
                is_done = True
                await copied.commit()

        async def unverified() -> None:
            if not is_done:
                await in_the_store()

        if not is_done:
            await self._guard.watch(verified(), unverified, blocking=self._inner.blocking)

    async def delete_runs(self, run_ids: Sequence[str], store: str) -> None:
        """A refused thread stops it if the saver would delete there. Else its alarm comes last."""
        runs, alarms = set(map(str, run_ids)), {}
        in_the_store = partial(self._inner.write, "delete_for_runs", run_ids)

        def of_the_runs(served: Sequence[Served]) -> set[Place]:
            return {each.place for each in served if str(each.metadata.get("run_id")) in runs}

        async def delete(names: set[str]) -> None:
            threads = list(map(self._thread, sorted(names)))
            async with self._locked(threads) as ledgers:
                found = [await t.whole(ledger) for t, ledger in zip(threads, ledgers, strict=True)]
                # A run may have reached another thread since the search.
                if not (more := await self._stored_threads_of(runs) - names):
                    for ledger, each in zip(ledgers, found, strict=True):
                        await self._let_go(ledger, each, of_the_runs(each.served))
                    await in_the_store()
                    for ledger in ledgers:
                        await ledger.commit()
            if more:
                await delete(names | more)

        names = set()
        for name in await self._guard.ids("thread", store, blocking=self._inner.blocking):
            try:
                names |= {name} if of_the_runs(await self._thread(name).read(WHOLE)) else set()
            except Tampered as alarm:
                alarms[name] = alarm
        try:
            await delete(names)
        except Tampered as alarm:
            alarms = {alarm.thread: alarm} | alarms
            if not self._guard.enforce:
                await in_the_store()
        await self._end_with(alarms.values())

    async def _keep_latest(self, threads: Sequence[Thread]) -> None:
        """A thread that is refused is not pruned, and its alarm is raised after the others are."""
        alarms: dict[Thread, Tampered] = {}
        for thread in threads:  # As PostgreSQL's saver does, it refuses before it prunes any.
            try:
                _refuse_deltas(thread, await thread.read(WHOLE))
            except Tampered as alarm:
                alarms[thread] = alarm
        for thread in threads:
            try:
                if thread not in alarms:
                    await self._keep_latest_of(thread)
            except Tampered as alarm:
                alarms[thread] = alarm
        await self._end_with(alarms.values())
        if alarms:
            await self._prune(list(alarms), "keep_latest")

    async def _keep_latest_of(self, thread: Thread) -> None:
        async with thread.locked() as (ledger,):
            found = await thread.whole(ledger)
            _refuse_deltas(thread, found.served)
            every = {each.place for each in found.served}
            await self._let_go(ledger, found, every - _latest(found.served))
            await self._prune([thread], "keep_latest")
            await ledger.review()  # A saver may keep more than the latest.

    async def _let_go(self, ledger: Ledger, found: Verified, going: Collection[Place]) -> None:
        """Step 1 for these checkpoints, their writes, and the blobs that only they have."""
        staying = {each.place: each for each in found.served if each.place not in going}
        needed = {blob.name for each in staying.values() for blob in each.blobs}

        def goes(name: bytes) -> bool:
            kind, namespace, checkpoint_id, *_ = parts_of(name)
            if kind == CHECKPOINTS:
                return Place(namespace, checkpoint_id) in going
            # Other savers' blobs are a transcript's messages, which outlive their checkpoint.
            return self._inner.layout.is_known and name not in needed

        # A saver may clear the pointer to a parent that is gone.
        orphans = [
            ledger.entry(each.place.record(each.body, each.metadata, None), LEAVING)
            for each in found.served
            if each.parent and Place(each.place.namespace, each.parent) not in staying
        ]
        await ledger.doubt()
        await ledger.change(orphans)
        await ledger.leave({entry for entry in found.entries if goes(entry.name)})

    async def _prune(self, threads: Sequence[Thread], strategy: str) -> None:
        await self._inner.write("prune", [thread.id for thread in threads], strategy=strategy)

    async def _stored_threads_of(self, runs: Collection[str]) -> set[str]:
        listed = [await self._inner.call("list", None, filter={"run_id": run}) for run in runs]
        return {str(saved.config["configurable"]["thread_id"]) for each in listed for saved in each}

    async def _end_with(self, alarms: Collection[Tampered]) -> None:
        for alarm in alarms:
            await self._guard.report(alarm, blocking=self._inner.blocking)
        if alarms and self._guard.enforce:
            raise next(iter(alarms))

    def _locked(self, threads: Sequence[Thread]) -> AbstractAsyncContextManager[list[Ledger]]:
        return self._guard.ledgers(list(map(Intent, threads)), blocking=self._inner.blocking)


def _latest(served: Sequence[Served]) -> set[Place]:
    """What pruning must keep: each namespace's latest, but for a subgraph's call of an old step."""
    latest = {each.place.namespace: each for each in reversed(served)}
    old_steps = {each.place.id for each in served if not each.place.namespace}
    old_steps -= {latest[""].place.id} if "" in latest else set()

    def is_an_old_call(each: Served) -> bool:
        parents: Any = each.metadata.get("parents") or {}
        return ":" in each.place.namespace and parents.get("") in old_steps

    return {each.place for each in latest.values() if not is_an_old_call(each)}


def _refuse_deltas(thread: Thread, served: Sequence[Served]) -> None:
    if any(each.metadata.get(DELTA_COUNTERS) for each in served):
        raise NotImplementedError(
            f"Thread {thread.id!r} has a DeltaChannel, whose value 'keep_latest' would lose."
        )
