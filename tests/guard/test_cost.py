"""The guard's work in a turn does not grow with the thread. benchmarks/guard.py has the times."""

import sqlite3

import pytest
from memsuite_guard import Tampered
from memsuite_guard.seals import Seals

from tests.guard.memories import ANN, note
from tests.guard.sessions import said
from tests.guard.test_graphs import delta_channel
from tests.guard.threads import checkpoint_of, thread


@pytest.fixture
def steps(monkeypatch):
    """Gains an entry for each instruction that SQLite runs, in the store or in the heads."""
    connect, counted = sqlite3.connect, []

    def counting(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_progress_handler(lambda: counted.append(1), 1)
        return database

    monkeypatch.setattr(sqlite3, "connect", counting)
    return counted


async def assert_flat(turn, steps):
    counts = []
    for _ in range(300):
        steps.clear()
        await turn()
        counts.append(len(steps))
    assert 0 < counts[-1] <= counts[50]


async def test_a_thread(threads, steps):
    saver = await threads.guarded()

    async def turn():
        latest = saver.get_tuple(thread())
        config = saver.put(latest.config if latest else thread(), *checkpoint_of(notes=["a"]))
        saver.put_writes(config, [("notes", "b")], "task")

    await assert_flat(turn, steps)


@pytest.mark.slow
async def test_a_session_with_a_limit(sessions, steps):
    session = sessions.guarded()

    async def turn():
        await session.get_items(10)
        await session.add_items(said("a", "b"))
        await session.pop_item()

    await assert_flat(turn, steps)


async def test_a_long_term_stores_get_and_put(memories, steps):
    store, keys = await memories.guarded(), iter(range(1000, 2000))

    async def turn():
        store.put(ANN, key := str(next(keys)), note("a"))
        store.get(ANN, key)

    await assert_flat(turn, steps)


@pytest.mark.parametrize("edit", [None, "UPDATE writes SET idx = -10 - idx"])
@pytest.mark.parametrize("more", [[], [("__error__", "late")]])
async def test_a_read_checks_each_of_many_sends_about_once(threads, monkeypatch, edit, more):
    saver = await threads.guarded()
    config = saver.put(thread(), *checkpoint_of())
    saver.put_writes(config, [("__pregel_tasks", number) for number in range(500)], "task", "a")
    saver.put_writes(config, more, "task", "b")
    vouches, checks = Seals.vouches, []
    monkeypatch.setattr(Seals, "vouches", lambda *given: checks.append(1) or vouches(*given))

    if edit:
        threads.sql(edit)
        with pytest.raises(Tampered, match="order"):
            saver.get_tuple(config)
    else:
        assert len(saver.get_tuple(config).pending_writes) == 500 + len(more)
    assert 500 <= len(checks) <= 1100


async def test_a_delta_channel_is_read_back_only_to_its_snapshot(threads, monkeypatch):
    saver = await threads.guarded()
    graph = (await delta_channel(saver, threads.calling)).target
    listing, pages = saver.saver.list, []

    def counting(*arguments, **options):
        pages.append([*listing(*arguments, **options)])
        return pages[-1]

    monkeypatch.setattr(saver.saver, "list", counting)
    graph.get_state(thread())

    (page,) = pages
    snapshots = ["notes" in saver.get(each.config)["channel_values"] for each in page]
    assert snapshots == [False] * (len(page) - 1) + [True]
