"""Whoever writes the store makes a call fail, keeps it, and brings it back after later ones."""

import sqlite3
import time
from contextlib import suppress

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from memsuite_guard import Tampered
from memsuite_guard.langgraph import GuardedSaver
from memsuite_guard.langgraph.encoded import Encoded

from tests.guard import memories as long_term
from tests.guard.deployments import Killed, cut
from tests.guard.kinds import every_session, sync_savers, sync_stores
from tests.guard.memories import note
from tests.guard.sessions import said
from tests.guard.threads import Notes, checkpoint_of, notes_graph, thread

ANN = thread()
APPROVE, DENY = said("approve", "deny")
HOWEVER_IT_ENDED = pytest.mark.parametrize("error", [ConnectionError, Killed])


@pytest.fixture
def a_minute_passes(monkeypatch):
    now = time.time
    return lambda: monkeypatch.setattr(time, "time", lambda: now() + 62)


async def test_one_trigger_cannot_turn_a_denied_payment_into_an_approved_one(threads):
    def pay(state):
        return {"notes": [interrupt("pay?"), interrupt("any note?")]}

    graph = StateGraph(Notes).add_node(pay).add_edge(START, "pay").compile(await threads.guarded())
    graph.invoke({"notes": []}, ANN)
    columns = [
        f"NEW.{row[0]}" for row in threads.sql("SELECT name FROM pragma_table_info('writes')")
    ]
    threads.sql(
        f"""CREATE TABLE kept AS SELECT * FROM writes LIMIT 0;
        CREATE TRIGGER thief BEFORE INSERT ON writes WHEN NEW.channel = '__resume__' BEGIN
        INSERT INTO kept VALUES ({", ".join(columns)}); SELECT RAISE(FAIL, 'no'); END"""
    )
    with pytest.raises(sqlite3.IntegrityError):
        graph.invoke(Command(resume="approve"), ANN)
    threads.sql("DROP TRIGGER thief")
    graph.invoke(Command(resume="deny"), ANN)
    threads.sql("REPLACE INTO writes SELECT * FROM kept")

    with pytest.raises(Tampered, match="changed"):
        graph.invoke(Command(resume="none"), ANN)


@pytest.mark.parametrize("channel", ["notes", "__resume__"])
@HOWEVER_IT_ENDED
@sync_savers
async def test_a_pending_write_cannot_take_back_its_slot(threads, error, channel):
    saver = await threads.guarded()
    config = saver.put(ANN, *checkpoint_of())
    with cut(saver.saver, "put_writes", False, error) as arrive:
        saver.put_writes(config, [(channel, "approve")], "task")
    saver.put_writes(config, [(channel, "deny")], "task")
    threads.sql(f"DELETE FROM {threads.writes}")
    await arrive()

    with pytest.raises(Tampered, match="changed"):
        saver.get_tuple(ANN)


@sync_savers
async def test_not_even_at_the_moment_of_the_later_write(threads):
    saver = await threads.guarded()
    config, put_writes = saver.put(ANN, *checkpoint_of()), saver.saver.put_writes
    with cut(saver.saver, "put_writes", False):
        saver.put_writes(config, [("notes", "approve")], "task")
    approve = Encoded.of("approve", saver.serde)
    saver.saver.put_writes = lambda config, _, *rest: put_writes(
        config, [("notes", approve)], *rest
    )
    with suppress(Tampered):
        saver.put_writes(config, [("notes", "deny")], "task")

    with pytest.raises(Tampered, match="changed"):
        saver.get_tuple(ANN)


@pytest.mark.parametrize("method", ["put", "put_writes"])
@HOWEVER_IT_ENDED
@sync_savers
async def test_nor_can_a_step_get_past_a_later_answer_in_another_slot(threads, error, method):
    saver = await threads.guarded()
    config = saver.put(ANN, *checkpoint_of())
    given = checkpoint_of(notes=["paid"]) if method == "put" else ([("notes", "paid")], "task")
    with cut(saver.saver, method, False, error) as arrive:
        getattr(saver, method)(config, *given)
    if error is Killed:  # A graph always starts with a read.
        saver.get_tuple(ANN)
    saver.put_writes(config, [("__resume__", "deny")], "other task")
    await arrive()

    with pytest.raises(Tampered, match="unsealed"):
        saver.get_tuple(ANN)


@HOWEVER_IT_ENDED
@sync_savers
async def test_nor_come_back_after_its_thread_is_erased(threads, error):
    saver = await threads.guarded()
    with cut(saver.saver, "put", False, error) as arrive:
        saver.put(ANN, *checkpoint_of(notes=["secret"]))
    saver.delete_thread("ann")
    assert threads.seals() == []
    await arrive()

    with pytest.raises(Tampered, match="unsealed"):
        saver.get_tuple(ANN)


@sync_savers
async def test_nor_after_reads_have_missed_it_for_a_minute(threads, a_minute_passes):
    saver = await threads.guarded()
    first = saver.put(ANN, *checkpoint_of())
    with cut(saver.saver, "put", False, Killed) as arrive:
        saver.put(first, *checkpoint_of(notes=["paid"]))
    saver.get_tuple(ANN)
    a_minute_passes()
    saver.get_tuple(ANN)
    assert len(threads.seals()) == 1
    await arrive()

    with pytest.raises(Tampered, match="unsealed"):
        saver.get_tuple(ANN)


@pytest.mark.parametrize("overtaking", ["add_items", "pop_item", "clear_session"])
@HOWEVER_IT_ENDED
@every_session
async def test_a_sessions_batch_cannot_follow_a_later_call(sessions, error, overtaking):
    session = sessions.guarded()
    await session.add_items(said("well?"))
    with cut(session.session, "add_items", False, error) as arrive:
        await session.add_items([APPROVE])
    await getattr(session, overtaking)(*[[DENY]] * (overtaking == "add_items"))
    await arrive()

    with pytest.raises(Tampered):
        await session.get_items()
    sessions.overwrite([*said("well?"), APPROVE, DENY])
    with pytest.raises(Tampered):
        await session.get_items()


@pytest.mark.parametrize("later", [note("deny"), None])
@HOWEVER_IT_ENDED
@sync_stores
async def test_an_item_cannot_undo_a_later_put_or_delete(memories, error, later):
    store = await memories.guarded()
    with cut(store.store, "batch", False, error) as arrive:
        store.put(long_term.ANN, "pay", note("approve"))
    store.put(long_term.ANN, "pay", later) if later else store.delete(long_term.ANN, "pay")
    await arrive()

    with pytest.raises(Tampered, match="changed" if later else "unsealed"):
        store.get(long_term.ANN, "pay")


@pytest.mark.parametrize("is_too_late", [False, True])
@sync_stores
async def test_a_put_of_another_key_leaves_it_its_minute(memories, a_minute_passes, is_too_late):
    store = await memories.guarded()
    with cut(store.store, "batch", False) as arrive:
        store.put(long_term.ANN, "pay", note("approve"))
    if is_too_late:
        a_minute_passes()
    store.put(long_term.ANN, "other", note("hello"))
    await arrive()

    assert [alarm.check for alarm in store.verify().refused] == ["unsealed"] * is_too_late


@sync_savers
async def test_a_delete_that_the_store_refused_is_not_carried_out_later(threads):
    saver = await threads.guarded()
    notes_graph(saver).invoke({"notes": ["kept"]}, ANN)
    refusing = await threads.bare()
    refusing.conn.execute(
        "SET default_transaction_read_only = on" if threads.is_served else "PRAGMA query_only = ON"
    )
    with pytest.raises(Exception, match=r"read-?only"):
        GuardedSaver(refusing, threads.guard()).delete_thread("ann")
    threads.copy()

    threads.sql("DELETE FROM checkpoints")
    with pytest.raises(Tampered, match="missing"):
        saver.get_tuple(ANN)
    threads.restore()
    assert notes_graph(saver).get_state(ANN).values["notes"] == ["kept", "saw kept"]
    assert threads.sql("SELECT count(*) FROM checkpoints") == [(3,)]


@pytest.mark.parametrize("removal", ["pop_item", "clear_session"])
@HOWEVER_IT_ENDED
@every_session
async def test_nor_is_a_sessions(sessions, error, removal):
    session = sessions.guarded()
    await session.add_items([DENY])
    with cut(session.session, removal, False, error) as arrive:
        await getattr(session, removal)()
    if error is Killed:
        assert await session.get_items() == [DENY]
    await arrive()

    with pytest.raises(Tampered, match="missing"):
        await session.get_items()


@pytest.mark.parametrize("reaches_the_store", [False, True])
@HOWEVER_IT_ENDED
@sync_stores
async def test_nor_an_items(memories, error, reaches_the_store):
    store = await memories.guarded()
    store.put(long_term.ANN, "pay", note("deny"))
    memories.copy()
    with cut(store.store, "batch", reaches_the_store, error):
        store.delete(long_term.ANN, "pay")
    if error is Killed:
        assert bool(store.get(long_term.ANN, "pay")) != reaches_the_store
    memories.restore() if reaches_the_store else memories.sql("DELETE FROM store")

    with pytest.raises(Tampered, match="unsealed" if reaches_the_store else "missing"):
        store.get(long_term.ANN, "pay")
