"""Edits to a saver's tables, and the reads that must refuse each."""

import pickle
import traceback

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from memsuite_guard import Tampered
from memsuite_guard.langgraph import GuardedSaver

from tests.guard.deployments import KEY
from tests.guard.kinds import every_saver, on, sync_savers
from tests.guard.test_graphs import delta_channel, subgraphs
from tests.guard.threads import Notes, checkpoint_of, echo, notes_graph, thread

ANN, BOB = thread(), thread("bob")
OF_ANN = "thread_id = 'ann'"
NEWEST = f"checkpoint_id = (SELECT max(checkpoint_id) FROM checkpoints WHERE {OF_ANN})"
OLDEST = f"checkpoint_id = (SELECT min(checkpoint_id) FROM checkpoints WHERE {OF_ANN})"
NOTE = "channel = 'notes'"
CHECKPOINT = "parent_checkpoint_id, type, checkpoint, metadata"


def wait(state):
    return {"notes": [interrupt("go on?")]}


def paused_graph(saver):
    """It stops with one task done and one waiting, so its latest checkpoint has pending writes."""
    builder = StateGraph(Notes).add_node(echo).add_node(wait)
    return builder.add_edge(START, "echo").add_edge(START, "wait").compile(saver)


async def seed(threads):
    saver = await threads.guarded()
    graph = threads.calling(paused_graph(saver))
    for config in (BOB, ANN):
        await graph.invoke({"notes": ["secret one"]}, config)
        await graph.invoke(Command(resume="secret answer"), config)
        await graph.invoke({"notes": ["secret two"]}, config)
    return threads.calling(saver), graph


def edit(threads, statement):
    value = "blob" if threads.is_served else "value"
    threads.sql(statement.replace("{writes}", threads.writes).replace("{value}", value))


async def checks_of(*reads):
    """Which checks refused. No alarm may quote a memory or a key, even by way of its cause."""
    checks = set()
    for read in reads:
        with pytest.raises(Tampered) as caught:
            await read()
        alarm = caught.value
        words = "".join(traceback.format_exception(alarm, limit=0)) + repr(alarm)
        assert alarm.thread == "ann" and f"thread 'ann' failed the check '{alarm.check}'" in words
        assert "secret" not in words and KEY.decode() not in words and KEY.hex() not in words
        checks.add(alarm.check)
    return checks


AT_THE_LATEST = {
    "an older state over it": (
        "changed",
        f"UPDATE checkpoints SET checkpoint = (SELECT checkpoint FROM checkpoints WHERE {OLDEST})"
        f" WHERE {NEWEST}",
    ),
    "another thread's state over it": (
        "changed",
        "UPDATE checkpoints SET checkpoint = (SELECT checkpoint FROM checkpoints"
        f" WHERE thread_id = 'bob' ORDER BY checkpoint_id DESC LIMIT 1) WHERE {NEWEST}",
    ),
    "its metadata": (
        "changed",
        f"""UPDATE checkpoints SET metadata = '{{"a": 1}}' WHERE {NEWEST}""",
    ),
    "its parent": ("changed", f"UPDATE checkpoints SET parent_checkpoint_id = '1' WHERE {NEWEST}"),
    "no parent": ("changed", f"UPDATE checkpoints SET parent_checkpoint_id = NULL WHERE {NEWEST}"),
    "deleted": ("missing", f"DELETE FROM checkpoints WHERE {NEWEST}"),
    "all deleted": ("missing", f"DELETE FROM checkpoints WHERE {OF_ANN}"),
    "moved to a namespace": (None, f"UPDATE checkpoints SET checkpoint_ns = 'x' WHERE {NEWEST}"),
    "moved to a thread": ("missing", f"UPDATE checkpoints SET thread_id = 'eve' WHERE {NEWEST}"),
    "moved in time": ("unsealed", f"UPDATE checkpoints SET checkpoint_id = 'f' WHERE {OLDEST}"),
    "a copy added": (
        "unsealed",
        f"INSERT INTO checkpoints (thread_id, checkpoint_id, {CHECKPOINT})"
        f" SELECT thread_id, 'f', {CHECKPOINT} FROM checkpoints WHERE {NEWEST}",
    ),
    "a write's value": (
        "changed",
        "UPDATE {writes} SET {value} = (SELECT {value} FROM {writes}"
        f" WHERE {OLDEST} AND {NOTE}) WHERE {NEWEST} AND {NOTE}",
    ),
    "a write's type": ("changed", f"UPDATE {{writes}} SET type = 'pickle' WHERE {NEWEST}"),
    "a write's channel": (
        "changed",
        f"UPDATE {{writes}} SET channel = 'topic' WHERE {NEWEST} AND {NOTE}",
    ),
    "a write's task": (
        "unsealed",
        f"UPDATE {{writes}} SET task_id = 'other' WHERE {NEWEST} AND {NOTE}",
    ),
    "a write's order": ("order", f"UPDATE {{writes}} SET idx = 99 WHERE {NEWEST} AND {NOTE}"),
    "a write deleted": ("missing", f"DELETE FROM {{writes}} WHERE {NEWEST} AND {NOTE}"),
    "an interrupt deleted": ("missing", f"DELETE FROM {{writes}} WHERE {NEWEST} AND idx < 0"),
    "a write doubled": (
        "changed",
        "INSERT INTO {writes} (thread_id, checkpoint_id, task_id, idx, channel, type, {value})"
        " SELECT thread_id, checkpoint_id, task_id, 99, channel, type, {value} FROM {writes}"
        f" WHERE {NEWEST} AND {NOTE}",
    ),
    "an old answer moved here": (
        "unsealed",
        f"UPDATE {{writes}} SET {NEWEST} WHERE {OF_ANN} AND channel = '__resume__'",
    ),
}
IN_SQLITE = {
    "one more byte": (
        "changed",
        f"UPDATE checkpoints SET checkpoint = CAST(checkpoint || x'00' AS BLOB) WHERE {NEWEST}",
    ),
    "no bytes": ("unreadable", f"UPDATE checkpoints SET checkpoint = NULL WHERE {NEWEST}"),
    "broken JSON": ("unreadable", f"UPDATE checkpoints SET metadata = '[secret' WHERE {NEWEST}"),
    "broken text": (
        "unreadable",
        f"UPDATE checkpoints SET type = CAST(x'736563726574ff' AS TEXT) WHERE {NEWEST}",
    ),
    "a zero in a name": (
        "unsealed",
        f"UPDATE checkpoints SET checkpoint_id = checkpoint_id || char(0) WHERE {NEWEST}",
    ),
}
NEWEST_BLOB = f"""{OF_ANN} AND {NOTE} AND version =
    (SELECT checkpoint -> 'channel_versions' ->> 'notes' FROM checkpoints WHERE {NEWEST})"""
IN_POSTGRES = {
    "a plain value": (
        "changed",
        "UPDATE checkpoints SET checkpoint = jsonb_set(checkpoint, '{channel_values,topic}', '1')"
        f" WHERE {NEWEST}",
    ),
    "no object": ("unreadable", f"UPDATE checkpoints SET checkpoint = '{{}}' WHERE {NEWEST}"),
    "a blob": ("changed", f"UPDATE checkpoint_blobs SET blob = '\\x90' WHERE {NEWEST_BLOB}"),
    "a blob emptied": (
        "changed",
        f"UPDATE checkpoint_blobs SET type = 'empty' WHERE {NEWEST_BLOB}",
    ),
    "a blob deleted": ("changed", f"DELETE FROM checkpoint_blobs WHERE {NEWEST_BLOB}"),
    "a blob over a plain value": (
        "changed",
        "INSERT INTO checkpoint_blobs SELECT thread_id, '', 'topic',"
        " checkpoint -> 'channel_versions' ->> 'topic', 'msgpack', '\\x90'"
        f" FROM checkpoints WHERE {NEWEST}",
    ),
}


async def assert_every_read_refuses(threads, check, statement):
    saver, graph = await seed(threads)
    edit(threads, statement)

    checks = await checks_of(
        lambda: saver.get_tuple(ANN),
        lambda: saver.list(thread(checkpoint_ns=""), limit=1),
        lambda: graph.get_state(ANN),
        lambda: graph.invoke(Command(resume="yes"), ANN),
        lambda: graph.update_state(ANN, {"topic": "new"}, "echo"),
    )
    assert checks == {check or "missing"}
    await checks_of(
        lambda: graph.get_state_history(ANN),
        lambda: saver.list(ANN),
        lambda: saver.list(ANN, filter={"step": 1000}),
        lambda: saver.list(None),
    )
    assert len(await graph.get_state_history(BOB)) == 5


@pytest.mark.parametrize("name", AT_THE_LATEST)
@on("threads", "sqlite", "postgres+postgres async")
async def test_an_edit_at_the_latest_checkpoint_is_refused_by_every_read(threads, name):
    await assert_every_read_refuses(threads, *AT_THE_LATEST[name])


@pytest.mark.parametrize("name", IN_SQLITE)
@on("threads", "sqlite", "sqlite async")
async def test_so_is_one_that_only_sqlite_allows(threads, name):
    await assert_every_read_refuses(threads, *IN_SQLITE[name])


@pytest.mark.parametrize("name", IN_POSTGRES)
@on("threads", "postgres")
async def test_so_is_one_that_only_postgres_allows(threads, name):
    await assert_every_read_refuses(threads, *IN_POSTGRES[name])


@pytest.mark.parametrize(
    "statement",
    [
        f"DELETE FROM checkpoints WHERE {OLDEST}",
        f"DELETE FROM {{writes}} WHERE {OLDEST}",
        f"UPDATE checkpoints SET metadata = '{{}}' WHERE {OLDEST}",
    ],
)
@sync_savers
async def test_older_damage_is_refused_by_the_reads_that_reach_it(threads, statement):
    saver, graph = await seed(threads)
    *_, second, first = await saver.list(ANN)
    edit(threads, statement)

    assert len(await graph.get_state_history(ANN, limit=4)) == 4
    await checks_of(
        lambda: saver.get_tuple(first.config),
        lambda: graph.invoke(None, first.config),
        lambda: graph.get_state_history(ANN, limit=5),
        lambda: saver.list(ANN, before=second.config),
        lambda: saver.list(ANN, filter={"step": -1}),
    )


@every_saver
async def test_a_gap_is_noticed_although_older_checkpoints_fill_the_limit(threads):
    saver, graph = await seed(threads)
    gap = (await saver.list(ANN))[1].checkpoint["id"]
    edit(threads, f"DELETE FROM checkpoints WHERE checkpoint_id = '{gap}'")

    assert await checks_of(lambda: graph.get_state_history(ANN, limit=2)) == {"missing"}


@every_saver
async def test_a_rolled_back_store_is_refused_after_a_restart(threads):
    _, graph = await seed(threads)
    threads.copy()
    await graph.invoke(Command(resume="no"), ANN)
    threads.restore()

    saver = threads.calling(await threads.guarded())
    assert await checks_of(lambda: saver.get_tuple(ANN)) <= {"missing"}


@sync_savers
async def test_so_is_a_pending_write_that_was_replaced(threads):
    saver = threads.calling(await threads.guarded())
    config = await saver.put(ANN, *checkpoint_of())
    await saver.put_writes(config, [("__resume__", "approved")], "task")
    threads.copy()
    await saver.put_writes(config, [("__resume__", "denied")], "task")
    threads.restore()

    assert await checks_of(lambda: saver.get_tuple(ANN)) == {"changed"}


@every_saver
async def test_a_deleted_thread_cannot_be_brought_back(threads):
    saver, _ = await seed(threads)
    threads.copy()
    await saver.delete_thread("ann")
    assert "ann" not in repr(threads.seals()[0][0]) and await saver.get_tuple(ANN) is None
    threads.restore()

    assert await checks_of(lambda: saver.get_tuple(ANN), lambda: saver.list(None)) == {"unsealed"}


@sync_savers
async def test_a_later_write_launders_nothing_and_deleting_ends_the_alarm(threads):
    saver, _ = await seed(threads)
    latest = (await saver.get_tuple(ANN)).config
    edit(threads, AT_THE_LATEST["its metadata"][1])
    await saver.put(latest, *checkpoint_of(topic="genuine"))

    assert await checks_of(lambda: saver.list(ANN)) == {"changed"}
    await saver.delete_thread("ann")
    assert await saver.list(ANN) == []


@sync_savers
async def test_a_row_that_waits_in_a_writes_place_is_refused(threads):
    saver = threads.calling(await threads.guarded())
    config = await saver.put(ANN, *checkpoint_of())
    (await threads.bare()).put_writes(config, [("topic", "planted")], "task")
    await saver.put_writes(config, [("topic", "genuine")], "task")

    assert await checks_of(lambda: saver.get_tuple(ANN)) == {"changed"}


@sync_savers
async def test_a_subgraphs_checkpoint_is_guarded_too(threads):
    graph = await subgraphs(await threads.guarded(), threads.calling)
    edit(threads, "DELETE FROM checkpoints WHERE checkpoint_ns = 'own'")

    assert await checks_of(lambda: graph.invoke({"notes": ["b"]}, ANN)) == {"missing"}


@every_saver
async def test_so_are_the_ancestors_that_a_delta_channel_is_rebuilt_from(threads):
    graph = await delta_channel(await threads.guarded(), threads.calling)
    ancestor = (await graph.get_state_history(ANN))[4].config["configurable"]["checkpoint_id"]
    edit(threads, f"DELETE FROM {{writes}} WHERE checkpoint_id = '{ancestor}' AND {NOTE}")

    assert await checks_of(lambda: graph.get_state(ANN)) == {"missing"}


class MakesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@every_saver
async def test_nothing_unverified_reaches_the_loader(threads, tmp_path):
    await seed(threads)
    payload = pickle.dumps(MakesAFile(tmp_path / "ran")).hex()
    literal = f"'\\x{payload}'" if threads.is_served else f"x'{payload}'"
    edit(threads, f"UPDATE {{writes}} SET type = 'pickle', {{value}} = {literal} WHERE {NEWEST}")
    serde = JsonPlusSerializer(pickle_fallback=True)
    saver = threads.calling(await threads.guarded(serde=serde))

    await checks_of(lambda: saver.get_tuple(ANN), lambda: saver.list(ANN), lambda: saver.list(None))
    assert not (tmp_path / "ran").exists()
    await threads.calling(await threads.bare(serde)).get_tuple(ANN)
    assert (tmp_path / "ran").exists()


async def test_metadata_whose_character_is_rewritten_as_two_lone_halves_is_refused(threads):
    saver, (checkpoint, _, versions) = await threads.guarded(), checkpoint_of()
    saver.put(ANN, checkpoint, {"mood": "\U0001f600"}, versions)
    halves = '{"mood": "\ud83d\ude00"}'.encode(errors="surrogatepass")
    threads.sql(f"UPDATE checkpoints SET metadata = x'{halves.hex()}'")

    assert await checks_of(lambda: threads.calling(saver).get_tuple(ANN)) == {"changed"}


async def test_a_table_that_answers_twice_is_refused(threads):
    saver, _ = await seed(threads)
    threads.sql(
        "ALTER TABLE checkpoints RENAME TO kept;"
        "CREATE TABLE checkpoints AS SELECT * FROM kept UNION ALL SELECT * FROM kept"
    )

    assert await checks_of(lambda: saver.list(ANN)) == {"order"}


async def test_two_stores_that_share_heads_do_not_vouch_for_each_other(threads):
    await threads.calling(await threads.guarded(store="test")).put(ANN, *checkpoint_of())
    saver = threads.calling(await threads.guarded(store="live"))

    assert await checks_of(lambda: saver.get_tuple(ANN)) == {"unsealed"}


async def test_a_saver_that_the_guard_does_not_know_is_guarded_too(threads):
    inner = InMemorySaver()
    graph = threads.calling(notes_graph(GuardedSaver(inner, threads.guard())))
    await graph.invoke({"notes": ["secret"]}, ANN)
    stored = inner.storage["ann"][""]
    stored[max(stored)] = stored[min(stored)]
    assert await checks_of(lambda: graph.get_state(ANN)) == {"changed"}

    del stored[max(stored)]
    assert await checks_of(lambda: graph.get_state(ANN)) == {"missing"}
