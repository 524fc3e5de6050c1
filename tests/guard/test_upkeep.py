"""Rotating keys, adopting a store, and accepting a restored backup."""

import pytest
from langgraph.types import Command
from memsuite_guard import Tampered

from tests.guard.deployments import KEY, NEW_KEY, refused
from tests.guard.kinds import every_session, on, sync_savers
from tests.guard.sessions import said
from tests.guard.test_graphs import STORIES, history
from tests.guard.test_tampered_threads import AT_THE_LATEST, edit, paused_graph, seed
from tests.guard.threads import checkpoint_of, notes_graph, thread

ANN, BOB = thread(), thread("bob")
A, B, C = said("a", "b", "c")


@sync_savers
async def test_a_key_is_rotated_and_then_retired(threads):
    await seed(threads)
    both = await threads.guarded([NEW_KEY, KEY])
    paused_graph(both).invoke(Command(resume="yes"), ANN)
    old, new = await threads.guarded([KEY]), await threads.guarded([NEW_KEY])
    assert refused(old.verify()) == {"ann": "key"}
    assert refused(new.verify()) == {"ann": "key", "bob": "key"}

    assert both.reseal() == (["ann", "bob"], [])
    assert new.verify() == (["ann", "bob"], [])
    assert refused(old.verify()) == {"ann": "key", "bob": "key"}


@sync_savers
async def test_resealing_launders_nothing(threads):
    await seed(threads)
    edit(threads, AT_THE_LATEST["a write's value"][1])
    both = await threads.guarded([NEW_KEY, KEY])

    assert refused(both.reseal()) == refused(both.verify()) == {"ann": "changed"}


@every_session
async def test_a_sessions_key_is_rotated_and_then_retired(sessions):
    await sessions.guarded().add_items([A])
    both, new = sessions.guarded(keys=[NEW_KEY, KEY]), sessions.guarded(keys=[NEW_KEY])
    await both.add_items([B])
    with pytest.raises(Tampered, match="'key'"):
        await new.get_items()

    await both.reseal()
    assert await new.get_items() == [A, B]
    sessions.overwrite([A, C])
    with pytest.raises(Tampered, match="'changed'"):
        await both.reseal()


@STORIES
@sync_savers
async def test_whatever_a_bare_saver_wrote_is_refused_until_it_is_adopted(threads, story):
    bare = await story(await threads.bare(), threads.calling)
    expected, before = await history(bare), threads.sql("SELECT * FROM checkpoints")
    saver = await threads.guarded()
    with pytest.raises(Tampered, match="unsealed"):
        saver.get_tuple(ANN)

    report = saver.adopt()
    assert "ann" in report.done and not report.refused
    assert await history(threads.calling(bare.target.copy({"checkpointer": saver}))) == expected
    assert threads.sql("SELECT * FROM checkpoints") == before


@sync_savers
async def test_an_adopted_thread_goes_on_and_is_guarded(threads):
    paused_graph(await threads.bare()).invoke({"notes": ["a"]}, ANN)
    saver = await threads.guarded()
    saver.adopt()
    threads.copy()

    assert sorted(paused_graph(saver).invoke(Command(resume="b"), ANN)["notes"]) == [
        "a",
        "b",
        "saw a",
    ]
    threads.restore()
    assert refused(saver.verify()) == {"ann": "missing"}


@on("threads", "postgres")
async def test_a_checkpoint_older_than_version_4_keeps_its_sends(threads):
    bare = await threads.bare()
    parent = bare.put(thread(checkpoint_ns=""), *checkpoint_of())
    bare.put_writes(parent, [("__pregel_tasks", "one"), ("__pregel_tasks", "two")], "task")
    checkpoint, *rest = checkpoint_of(notes=["a"])
    bare.put(parent, checkpoint | {"v": 3}, *rest)
    saver = await threads.guarded()
    saver.adopt()

    assert saver.get(ANN) == bare.get(ANN)
    assert saver.get(ANN)["channel_values"]["__pregel_tasks"] == ["one", "two"]
    threads.sql("DELETE FROM checkpoint_writes WHERE idx = 1")
    with pytest.raises(Tampered, match="changed"):
        saver.get(ANN)


@sync_savers
async def test_adopting_all_spares_sealed_threads_and_works_only_once(threads):
    await seed(threads)
    edit(threads, AT_THE_LATEST["its metadata"][1])
    saver = await threads.guarded()
    saver.adopt()
    notes_graph(await threads.bare()).invoke({"notes": ["planted"]}, thread("eve"))

    with pytest.raises(ValueError, match="adopted already"):
        saver.adopt()
    assert refused(saver.verify()) == {"ann": "changed", "eve": "unsealed"}
    assert saver.adopt("ann") == (["ann"], [])
    assert refused(saver.verify()) == {"eve": "unsealed"}


@sync_savers
async def test_a_restored_backup_is_accepted_only_where_it_is_genuine(threads):
    _, graph = await seed(threads)
    expected = await history(graph)
    threads.copy()
    for config in (ANN, BOB):
        await graph.invoke({"notes": ["later"]}, config)
    await graph.invoke({"notes": ["later"]}, thread("cy"))
    threads.restore()
    threads.sql("UPDATE checkpoints SET metadata = '{}' WHERE thread_id = 'bob'")
    saver = await threads.guarded()

    assert refused(saver.verify()) == {"ann": "missing", "bob": "changed", "cy": "missing"}
    assert refused(saver.accept_restore()) == refused(saver.verify()) == {"bob": "changed"}
    assert await history(graph) == expected
    await graph.invoke(Command(resume="go"), ANN)


@every_session
async def test_a_session_is_adopted_once_unless_it_is_replaced(sessions):
    await sessions.bare().add_items([A, B])
    session = sessions.guarded()
    with pytest.raises(Tampered, match="unsealed"):
        await session.get_items()
    await session.adopt()
    await session.add_items([C])
    assert await session.get_items() == [A, B, C]

    sessions.overwrite([C])
    await session.adopt()
    with pytest.raises(Tampered, match="missing"):
        await session.get_items()
    await session.adopt(replace=True)
    assert await session.get_items() == [C]


@every_session
async def test_a_sessions_backup_must_be_its_beginning(sessions):
    session = sessions.guarded()
    await session.add_items([A, B, C])
    sessions.overwrite([A, C])
    with pytest.raises(Tampered):
        await session.accept_restore()

    sessions.overwrite([A, B])
    await session.accept_restore()
    await session.add_items([A])
    assert await session.get_items() == [A, B, A]
