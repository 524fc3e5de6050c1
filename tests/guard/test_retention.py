"""Pruning, copying threads and deleting runs."""

import copy

import pytest
from langgraph.types import Command
from memsuite_guard import Tampered
from memsuite_guard.langgraph import GuardedSaver

from tests.guard import test_graphs as stories
from tests.guard.deployments import Killed, cut, refused
from tests.guard.kinds import on
from tests.guard.retaining import Retaining
from tests.guard.test_graphs import history
from tests.guard.test_tampered_threads import AT_THE_LATEST, NEWEST, edit, paused_graph, seed
from tests.guard.threads import Threads, checkpoint_of, notes_graph, thread

ANN, BOB = thread(), thread("bob")
on_postgres = on("threads", "postgres+postgres")


def rows(threads):
    return [threads.sql(f"SELECT count(*) FROM {table}")[0][0] for table in threads.tables]


@pytest.mark.parametrize("story", [stories.turns, stories.forks, stories.subgraphs])
@on("threads", "postgres", "postgres+postgres async")
async def test_pruning_leaves_what_the_bare_saver_leaves_and_a_seal_for_each(threads, empty, story):
    async def pruned(deployment, saver):
        graph = await story(saver, deployment.calling)
        await graph.invoke({"notes": ["waits in a subgraph"]}, ANN)
        await deployment.calling(saver).prune(["ann", "nobody"])
        left = rows(deployment)
        await graph.invoke(Command(resume="x") if story is stories.subgraphs else None, ANN)
        return left, await history(graph)

    async with Threads(empty("postgres"), None, threads.is_async) as plain:
        expected = await pruned(plain, await plain.bare())

    assert await pruned(threads, await threads.guarded()) == expected
    assert len(threads.seals()) == sum(rows(threads)) and threads.alarms == []


@pytest.mark.parametrize("strategy", ["keep_latest", "delete"])
@on_postgres
async def test_what_was_pruned_cannot_come_back(threads, strategy):
    saver, _ = await seed(threads)
    threads.copy()
    await saver.prune(["ann", "bob"], strategy=strategy)
    threads.restore()

    assert refused(saver.target.verify()).keys() == {"ann", "bob"}


@pytest.mark.parametrize("table", ["checkpoints", "checkpoint_writes"])
@on_postgres
async def test_pruning_covers_no_deletion_of_the_latest(threads, table):
    saver = (await seed(threads))[0].target
    prune = saver.saver.prune

    def with_a_trigger(*arguments, **options):
        threads.sql(f"DELETE FROM {table} WHERE {NEWEST}")
        prune(*arguments, **options)

    saver.saver.prune = with_a_trigger
    for call in (lambda: saver.prune(["ann"]), lambda: saver.get_tuple(ANN)):
        with pytest.raises(Tampered, match="missing"):
            call()


@pytest.mark.parametrize("strategy", ["keep_latest", "delete"])
@pytest.mark.parametrize("error", [ConnectionError, Killed])
@pytest.mark.parametrize("reaches_the_store", [False, True])
@on_postgres
async def test_a_prune_that_is_cut_short_has_happened_or_not(
    threads, reaches_the_store, error, strategy
):
    saver = (await seed(threads))[0].target
    with cut(saver.saver, "prune", reaches_the_store, error):
        saver.prune(["ann"], strategy=strategy)

    left = int(strategy == "keep_latest") if reaches_the_store else 5
    assert len(list(saver.list(ANN))) == left
    paused_graph(saver).invoke({"notes": ["more"]}, ANN)
    assert saver.verify() == (["ann", "bob"], []) and len(threads.seals()) == sum(rows(threads))


@on_postgres
async def test_a_run_may_go_on_from_a_checkpoint_that_was_pruned(threads):
    saver = await threads.guarded()
    first = saver.put(ANN, *checkpoint_of(notes=["a"]))
    saver.put(first, *checkpoint_of(notes=["b"]))
    saver.prune(["ann"])
    saver.put(first, *checkpoint_of(notes=["c"]))
    saver.prune(["ann"])

    assert saver.get(ANN)["channel_values"] == {"notes": ["c"]}


@on_postgres
async def test_a_refused_thread_is_not_pruned_and_the_others_are(threads):
    saver = (await seed(threads))[0].target
    edit(threads, AT_THE_LATEST["its metadata"][1])

    with pytest.raises(Tampered, match="ann"):
        saver.prune(["ann", "bob"])
    counts = threads.sql("SELECT thread_id, count(*) FROM checkpoints GROUP BY 1 ORDER BY 1")
    assert counts == [("ann", 5), ("bob", 1)] and len(threads.alarms) == 1


@on_postgres
async def test_many_threads_are_deleted_together_or_not_at_all(threads):
    saver = GuardedSaver(await threads.bare(), threads.guard(connections=1))
    names = [str(number) for number in range(30)]
    for name in names:
        saver.put(thread(name), *checkpoint_of())
    threads.sql(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';"
        "CREATE TRIGGER keep BEFORE DELETE ON checkpoints FOR EACH ROW"
        " WHEN (OLD.thread_id = '17') EXECUTE FUNCTION refuse()"
    )
    with pytest.raises(Exception, match="no"):
        saver.prune(names, strategy="delete")
    assert len(list(saver.list(None))) == len(threads.seals()) == 30

    threads.sql("DROP TRIGGER keep ON checkpoints")
    saver.prune(names, strategy="delete")
    assert list(saver.list(None)) == threads.seals() == []


async def test_a_delta_channel_is_not_pruned_even_by_a_saver_that_would(threads):
    saver = GuardedSaver(Retaining(), threads.guard())
    graph = (await stories.delta_channel(saver, threads.calling)).target
    notes_graph(saver).invoke({"notes": ["a"]}, BOB)

    with pytest.raises(NotImplementedError, match="'ann' has a DeltaChannel"):
        saver.prune(["bob", "ann"])
    assert graph.get_state(ANN).values["notes"] == list(range(18))
    assert len(list(saver.list(BOB))) == 3


async def test_a_copy_goes_on_by_itself_and_launders_nothing(threads):
    saver = GuardedSaver(inner := Retaining(), threads.guard())
    graph = paused_graph(saver)
    graph.invoke({"notes": ["a"]}, ANN)
    saver.copy_thread("ann", "bob")
    assert sorted(graph.invoke(Command(resume="b"), BOB)["notes"]) == ["a", "b", "saw a"]
    assert graph.get_state(ANN).next == ("wait",)

    stored = inner.storage["ann"][""]
    stored[max(stored)] = stored[min(stored)]
    with pytest.raises(Tampered, match="'ann' failed the check 'changed'"):
        saver.copy_thread("ann", "cy")
    assert saver.get_tuple(thread("cy")) is None


def run(saver, name, run_id):
    config = thread(name) | {"metadata": {"run_id": run_id}}
    return notes_graph(saver).invoke({"notes": [run_id]}, config)


async def test_a_deleted_run_cannot_come_back_and_another_threads_alarm_comes_last(threads):
    saver = GuardedSaver(inner := Retaining(), threads.guard())
    for name, run_id in [("ann", "1"), ("ann", "2"), ("bob", "3")]:
        run(saver, name, run_id)
    before = copy.deepcopy(inner.storage["ann"])
    inner.storage["bob"].clear()

    with pytest.raises(Tampered, match="bob"):
        saver.delete_for_runs(["2"])
    assert notes_graph(saver).get_state(ANN).values["notes"] == ["1", "saw 1"]
    inner.storage["ann"] = before
    with pytest.raises(Tampered, match="unsealed"):
        saver.get_tuple(ANN)


async def test_no_run_is_deleted_from_a_thread_that_is_refused(threads):
    saver = GuardedSaver(inner := Retaining(), threads.guard())
    run(saver, "ann", "1")
    stored = inner.storage["ann"][""]
    damaged = stored.popitem()

    with pytest.raises(Tampered, match="missing"):
        saver.delete_for_runs(["1"])
    stored.update([damaged])
    assert saver.verify() == (["ann"], []) and len(threads.alarms) == 1


async def test_a_run_that_starts_during_the_search_is_deleted_too(threads, monkeypatch):
    saver = GuardedSaver(Retaining(), guard := threads.guard())
    ids = guard.ids

    async def and_then_a_run(*arguments, **options):
        found = await ids(*arguments, **options)
        run(saver, "ann", "1")
        return found

    with monkeypatch.context() as patch:
        patch.setattr(guard, "ids", and_then_a_run)
        saver.delete_for_runs(["1"])
    assert saver.get_tuple(ANN) is None


async def test_a_saver_gains_no_method_and_a_subclass_keeps_its_own(threads):
    class Counting(GuardedSaver):
        def prune(self, thread_ids, **options):
            super().prune(thread_ids, **options)
            return len(thread_ids)

    with pytest.raises(NotImplementedError):
        (await threads.guarded()).prune(["ann"])
    saver = Counting(Retaining(), threads.guard())
    assert isinstance(saver, Counting) and saver.prune(["ann"]) == 1
    with pytest.raises(TypeError, match="list of ids"):
        saver.prune("ann")
    with pytest.raises(ValueError, match="strategy"):
        saver.prune(["ann"], strategy="oldest")
