"""Calls that fail or are cancelled at each step, and writes that reach the store late."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from agents.extensions.memory.async_sqlite_session import AsyncSQLiteSession
from hypothesis import given, settings
from hypothesis import strategies as st
from memsuite_guard import Guard, SqliteHeads, Tampered
from memsuite_guard.openai_agents import GuardedSession

from tests.guard.deployments import KEY, Killed, cut
from tests.guard.kinds import every_saver, every_session, on, sync_savers
from tests.guard.sessions import said
from tests.guard.threads import Threads, checkpoint_of, notes_graph, thread

ANN = thread()
A, B, C = said("a", "b", "c")
BEFORE_OR_AFTER = pytest.mark.parametrize("reaches_the_store", [False, True])


def cut_saver(threads, saver, method, reaches_the_store):
    return cut(saver.saver, "a" * threads.is_async + method, reaches_the_store)


async def notes(saver):
    return [each.checkpoint["channel_values"]["notes"] for each in await saver.list(ANN)][::-1]


@BEFORE_OR_AFTER
@every_saver
async def test_a_failed_put_is_there_or_not_and_stays_once_read(threads, reaches_the_store):
    guarded = await threads.guarded()
    saver = threads.calling(guarded)
    first = await saver.put(ANN, *checkpoint_of(notes=["a"]))
    with cut_saver(threads, guarded, "put", reaches_the_store) as arrive:
        await saver.put(first, *checkpoint_of(notes=["b"]))

    assert await notes(saver) == [["a"], ["b"]][: 1 + reaches_the_store]
    await saver.put(first, *checkpoint_of(notes=["c"]))
    await arrive()
    assert await notes(saver) == [["a"], ["b"], ["c"]]
    threads.sql(
        "DELETE FROM checkpoints WHERE checkpoint_id = "
        "(SELECT min(checkpoint_id) FROM checkpoints WHERE parent_checkpoint_id IS NOT NULL)"
    )
    with pytest.raises(Tampered, match="missing"):
        await notes(saver)


@pytest.mark.parametrize("channel", ["notes", "__resume__"])
@BEFORE_OR_AFTER
@sync_savers
async def test_a_task_that_writes_again_after_a_failure(threads, reaches_the_store, channel):
    guarded = await threads.guarded()
    saver = threads.calling(guarded)
    config = await saver.put(ANN, *checkpoint_of())
    with cut_saver(threads, guarded, "put_writes", reaches_the_store):
        await saver.put_writes(config, [(channel, "first")], "task")
    await saver.put_writes(config, [(channel, "second")], "task")

    stands = "first" if reaches_the_store and channel == "notes" else "second"
    assert (await saver.get_tuple(ANN)).pending_writes == [("task", channel, stands)]
    threads.sql(f"DELETE FROM {threads.writes}")
    with pytest.raises(Tampered, match="missing"):
        await saver.get_tuple(ANN)


@sync_savers
async def test_an_intent_vouches_for_nothing_but_its_own_write(threads):
    guarded = await threads.guarded()
    checkpoint, metadata, versions = checkpoint_of(notes="meant")
    with cut_saver(threads, guarded, "put", False):
        guarded.put(ANN, checkpoint, metadata, versions)
    forged = checkpoint | {"channel_values": {"notes": "forged"}}
    (await threads.bare()).put(thread(checkpoint_ns=""), forged, metadata, versions)

    with pytest.raises(Tampered, match="changed"):
        guarded.get_tuple(ANN)


@BEFORE_OR_AFTER
@every_saver
async def test_a_failed_delete_has_happened_or_never_will(threads, reaches_the_store):
    guarded = await threads.guarded()
    saver = threads.calling(guarded)
    await saver.put(ANN, *checkpoint_of(notes=["a"]))
    with cut_saver(threads, guarded, "delete_thread", reaches_the_store):
        await saver.delete_thread("ann")

    await saver.put(ANN, *checkpoint_of(notes=["b"]))
    assert await notes(saver) == [["a"], ["b"]][reaches_the_store:]


@pytest.mark.parametrize("reaches_the_writes", [False, True])
async def test_half_a_delete_does_not_harm_a_run_that_is_under_way(threads, reaches_the_writes):
    saver, coming = await threads.guarded(), checkpoint_of()
    first = saver.put(ANN, *checkpoint_of())
    saver.put_writes(thread(checkpoint_id=coming[0]["id"]), [("notes", "early")], "task")
    with cut(saver.saver, "delete_thread", reaches_the_writes, Killed):
        saver.delete_thread("ann")
    threads.sql("DELETE FROM checkpoints")
    saver.put(first, *coming)

    assert len(saver.get_tuple(ANN).pending_writes) == (not reaches_the_writes)


@sync_savers
async def test_an_unacknowledged_write_that_was_erased_cannot_come_back(threads):
    guarded = await threads.guarded()
    with cut_saver(threads, guarded, "put", True):
        guarded.put(ANN, *checkpoint_of(notes=["a"]))
    threads.copy()
    guarded.delete_thread("ann")
    threads.restore()

    with pytest.raises(Tampered, match="unsealed"):
        guarded.get_tuple(ANN)


async def cancelled_after(ticks, work):
    task = asyncio.ensure_future(work)
    for _ in range(ticks):
        await asyncio.sleep(0.0002)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled() or not task.exception()
    return task.cancelled()


@on("threads", "sqlite async", "postgres+postgres async")
async def test_cancelled_turns_raise_no_alarm_and_keep_no_lock(threads):
    graph = notes_graph(await threads.guarded())
    outcomes = {await cancelled_after(n, graph.ainvoke({"notes": [n]}, ANN)) for n in range(30)}

    assert True in outcomes
    assert (await graph.ainvoke({"notes": ["z"]}, ANN))["notes"][-2:] == ["z", "saw z"]
    assert await threads.calling(await threads.guarded()).list(ANN)


@on("threads", "sqlite async")
async def test_nor_does_a_write_that_is_cancelled_while_sqlite_is_busy(threads):
    async with Threads(threads.store, threads.heads, is_async=True) as first:
        graph = notes_graph(await first.guarded())
        await graph.ainvoke({"notes": ["a"]}, ANN)
        with closing(sqlite3.connect(threads.store)) as other:
            other.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(1.5, other.commit)
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(graph.aupdate_state(ANN, {"notes": ["b"]}), 0.1)
            seen = (await graph.aget_state(ANN)).values

    assert (await notes_graph(await threads.guarded()).aget_state(ANN)).values == seen


async def cancelled_reads(read):
    """The errors are kept, as a logger may keep them, and with them whatever their frames hold."""
    errors = []
    for ticks in range(12):
        task = asyncio.ensure_future(read())
        for _ in range(ticks):
            await asyncio.sleep(0)
        task.cancel()
        errors += await asyncio.gather(task, return_exceptions=True)
        await asyncio.sleep(0.01)
    return errors


@on("threads", "sqlite async")
async def test_nor_does_a_cancelled_read_leave_aiosqlite_in_the_past(threads):
    saver, other = [threads.calling(await threads.guarded()) for _ in range(2)]
    for _ in range(3):
        await saver.put(ANN, *checkpoint_of())
    kept = await cancelled_reads(lambda: saver.list(ANN))
    latest = await other.put(ANN, *checkpoint_of())

    assert (await saver.get_tuple(ANN)).config == latest and kept


async def test_nor_a_session_on_aiosqlite(sessions):
    sessions.push_async_callback((inner := AsyncSQLiteSession("ann", sessions.store)).close)
    session = GuardedSession(inner, sessions.guard())
    await session.add_items([A, B, C])
    kept = await cancelled_reads(session.get_items)
    kept += await cancelled_reads(lambda: session._get_compaction_snapshot(5))
    await sessions.guarded().add_items([A])

    assert await session.get_items() == [A, B, C, A] and kept


@every_session
async def test_nor_do_a_sessions_cancelled_calls(sessions):
    session = sessions.guarded()
    for ticks in [*range(8)] * 3:
        for call in (lambda: session.add_items([A, B]), session.pop_item, session.get_items):
            await cancelled_after(ticks, call())
        assert await session.get_items() == await sessions.bare().get_items()


@BEFORE_OR_AFTER
@every_session
async def test_a_failed_add_pop_or_clear(sessions, reaches_the_store):
    session = sessions.guarded()
    await session.add_items([A])
    with cut(session.session, "add_items", reaches_the_store):
        await session.add_items([B, B])
    await session.add_items([C])
    kept = [A, *[B, B] * reaches_the_store, C]
    assert await session.get_items() == kept

    with cut(session.session, "pop_item", reaches_the_store):
        await session.pop_item()
    await session.add_items([A])
    assert await session.get_items() == [*kept[: -1 if reaches_the_store else None], A]

    with cut(session.session, "clear_session", reaches_the_store):
        await session.clear_session()
    assert await session.get_items() == await sessions.bare().get_items()
    assert bool(await session.get_items()) != reaches_the_store


@pytest.mark.parametrize("stored", [[A, B], [A, C, B], [B, C, A], [A, B, C, B, C]])
async def test_a_late_batch_must_come_whole_once_and_after_what_came_before(sessions, stored):
    session = sessions.guarded()
    await session.add_items([A])
    with cut(session.session, "add_items", False):
        await session.add_items([B, C])
    sessions.overwrite(stored)

    with pytest.raises(Tampered):
        await session.get_items()
    sessions.overwrite([A, B, C])
    assert await session.get_items() == [A, B, C]
    sessions.overwrite([A])
    with pytest.raises(Tampered, match="missing"):
        await session.get_items()


class Listed:
    """A session of a user's own making."""

    session_id = "ann"

    def __init__(self):
        self.items = []

    async def get_items(self, limit=None):
        return self.items[-limit:] if limit else self.items[:]

    async def add_items(self, items):
        self.items += items

    async def pop_item(self):
        return self.items.pop() if self.items else None

    async def clear_session(self):
        self.items = []


BATCH = st.lists(st.sampled_from([A, B]), min_size=1, max_size=2)
STEP = st.one_of(
    st.tuples(st.just("add_items"), st.sampled_from(["done", "lost", "unanswered"]), BATCH),
    st.tuples(st.just("pop_item"), st.sampled_from(["done", "done", "lost", "unanswered"])),
    st.tuples(st.just("get_items"), st.just("done"), st.sampled_from([None, 1, 2])),
    st.tuples(st.just("clear_session"), st.sampled_from(["done", "lost", "unanswered"])),
    st.just(("arrive", "late")),
)


@settings(max_examples=200)
@given(st.lists(STEP, min_size=6, max_size=16))
@pytest.mark.slow
def test_no_run_of_failed_and_late_calls_raises_an_alarm(tmp_path_factory, steps):
    async def play(session, inner):
        late = []
        for method, fate, *arguments in steps:
            if fate == "late":
                await (late.pop()() if late else asyncio.sleep(0))
                continue
            if method != "get_items":  # Only the last write may still be on its way.
                late.clear()
            if fate == "done":
                await getattr(session, method)(*arguments)
            elif method != "pop_item" or await session.get_items(1):
                with cut(inner, method, fate == "unanswered") as arrive:
                    await getattr(session, method)(*arguments)
                late += [arrive] * (method == "add_items" and fate == "lost")
        assert await session.get_items() == inner.items

    heads, inner = SqliteHeads(tmp_path_factory.mktemp("heads") / "db"), Listed()
    try:
        asyncio.run(play(GuardedSession(inner, Guard([KEY], heads)), inner))
    finally:
        heads.close()
