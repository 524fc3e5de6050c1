"""An argument that the store cannot take gives the store's own answer, and harms no later call."""

import asyncio
import sqlite3

import pytest
from memsuite_guard.names import name_of, parts_of, under

from tests.guard import memories as long_term
from tests.guard.kinds import every_saver, every_session, every_store, on
from tests.guard.memories import note
from tests.guard.sessions import said
from tests.guard.test_graphs import subgraphs
from tests.guard.threads import checkpoint_of, thread

ODD = pytest.mark.parametrize("odd", ["x\ud800", "x\0y", "\ud83d\ude00"], ids=ascii)


async def outcome(call):
    try:
        return await call
    except Exception as error:
        return type(error)


@ODD
@every_saver
async def test_a_savers_ids(threads, odd):
    guarded = await threads.guarded()
    await subgraphs(guarded, threads.calling)
    bare, saver = threads.calling(await threads.bare()), threads.calling(guarded)

    for config in (thread(odd), thread(checkpoint_ns=odd), thread(checkpoint_id=odd)):
        for method in ("get_tuple", "list"):
            expected = await outcome(getattr(bare, method)(config))
            assert await outcome(getattr(saver, method)(config)) == expected
    for config in (thread(odd, checkpoint_ns=""), thread("bob", checkpoint_ns=odd)):
        written = await outcome(saver.put(config, *checkpoint_of()))
        if isinstance(written, type):
            assert written == await outcome(bare.put(config, *checkpoint_of()))
        else:
            assert (await saver.get_tuple(config)).config == written
    assert await outcome(saver.delete_thread(odd)) == await outcome(bare.delete_thread(odd))

    for step in (guarded.verify, guarded.reseal):
        report = await asyncio.to_thread(step)
        assert "ann" in report.done and not report.refused
    assert await saver.list(None) and threads.alarms == []


@pytest.mark.parametrize("more", [{"checkpoint_ns": None}, {"checkpoint_id": 7}])
async def test_nor_is_an_id_of_another_type_an_alarm(threads, more):
    saver = await threads.guarded()
    saver.put(thread(), *checkpoint_of())
    saver.put(thread(checkpoint_ns="newer"), *checkpoint_of())

    assert (saver.get_tuple(thread(**more)) is None) == ("checkpoint_id" in more)


@ODD
@every_session
async def test_a_sessions_id(sessions, odd):
    async def outcomes(session):
        calls = session.add_items(said("a")), session.get_items(), session.clear_session()
        return [await outcome(call) for call in calls]

    await sessions.guarded("\U0001f600").add_items(said("kept"))

    assert await outcomes(sessions.guarded(odd)) == await outcomes(sessions.bare(odd))
    assert await sessions.guarded("\U0001f600").get_items() == said("kept")


@ODD
@every_store
async def test_a_stores_namespaces_keys_values_and_filters(memories, odd):
    async def outcomes(store, root):
        await store.put((root,), "plain", note("a"))
        found = [
            await outcome(call)
            for call in (
                *(store.put((root, odd), "k", {}), store.get((root, odd), "k")),
                *(store.put((root,), odd, {}), store.get((root,), odd), store.delete((root,), odd)),
                *(store.put((root,), "k", note(odd)), store.put((root,), "k", note(object()))),
                *(store.search((root, odd)), store.search((root,), filter={"a": {"$in": [1]}})),
                store.put(("a.b",), "k", {}),
            )
        ]
        await store.put((root,), "plain", note("b"))
        return [each if isinstance(each, type | None) else "an answer" for each in found]

    guarded = await memories.guarded()
    answers = await outcomes(memories.calling(guarded), "guarded")
    assert await asyncio.to_thread(guarded.verify) == (["guarded"], [])

    assert answers == await outcomes(memories.calling(await memories.bare()), "bare")
    assert memories.alarms == []


@on("threads", "sqlite async")
async def test_a_closed_connection_is_no_alarm(threads):
    saver = await threads.guarded()
    await saver.aput(thread(), *checkpoint_of())
    await saver.saver.conn.close()

    with pytest.raises(ValueError, match="connection"):
        await saver.aget_tuple(thread())


async def test_nor_is_a_busy_store_that_calls_that_a_value_error(memories):
    store = await memories.guarded()
    store.put(long_term.ANN, "k", note("a"))
    store.store.conn.execute("PRAGMA busy_timeout = 0")
    other, batch = sqlite3.connect(memories.store), store.store.batch
    memories.callback(other.close)

    def busy_once(ops):
        other.execute("BEGIN EXCLUSIVE")
        del store.store.batch
        try:
            return batch(ops)
        finally:
            other.rollback()

    store.store.batch = busy_once
    with pytest.raises(ValueError, match="locked"):
        store.get(long_term.ANN, "k")


def test_names_with_zeros_keep_their_parts_and_their_order():
    keys = [(a, b) for a in ("", "\0", "a", "a\0", "a\0b", "a\1", "ÿ") for b in ("", "\0", "b")]
    names = [name_of(*key) for key in keys]

    assert [tuple(parts_of(name)) for name in names] == keys and sorted(names) == names
    low, high = under(name_of("a"))
    assert {parts_of(name)[0] for name in names if low <= name < high} == {"a"}
