"""Killed writers, and several at once: no false alarm, and no acknowledged write lost."""

import asyncio
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from langgraph.store.base import GetOp, PutOp
from memsuite_guard.heads.interface import HELD
from memsuite_guard.langgraph import GuardedSaver

from tests.guard.deployments import sql
from tests.guard.kinds import every_saver, every_session, every_store, on
from tests.guard.memories import Memories
from tests.guard.sessions import Sessions, said
from tests.guard.threads import Threads, checkpoint_of, notes_graph, thread
from tests.support.command import ROOT

KILLS = 100


class Writers(ExitStack):
    def __init__(self, deployment):
        super().__init__()
        command = [sys.executable, "-m", "tests.guard.writers", type(deployment).__name__.lower()]
        command += [deployment.store, deployment.heads]
        command += ["async"] * getattr(deployment, "is_async", False)
        self.process = self.enter_context(
            subprocess.Popen(
                command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
        )
        self.acknowledged = []

    def order(self, name, turns):
        print(name, turns, file=self.process.stdin, flush=True)

    def until(self, awaited):
        while True:
            word, value = self.process.stdout.readline().split()
            if word == "done":
                self.acknowledged.append(value)
            if word == awaited:
                return value
            assert word != "ended", "a writer failed"


async def answered(deployment):
    """The notes whose turns are whole in the history, after a read of everything."""
    if isinstance(deployment, Sessions):
        async with Sessions(deployment.store, deployment.heads) as fresh:
            names = ["scratch", *map(str, range(10))]
            found = [i["content"] for n in names for i in await fresh.guarded(n).get_items()]
    elif isinstance(deployment, Memories):
        async with Memories(deployment.store, deployment.heads) as fresh:
            found = [item.value["text"] for item in (await fresh.guarded()).search((), limit=10**6)]
    else:
        async with Threads(deployment.store, deployment.heads) as fresh:
            values = [
                each.checkpoint["channel_values"] for each in (await fresh.guarded()).list(None)
            ]
            found = [note for each in values for note in each.get("notes", ())]
    return {note.removeprefix("saw ") for note in found if note.startswith("saw ")}


async def survive_kills(deployment):
    chance = random.Random()
    await answered(deployment)  # makes the tables
    cut_short = set()
    with Writers(deployment) as writers:
        for number in range(KILLS):
            # The next writer's first turn reads what this one left.
            writers.order(number * 10 // KILLS, 1000)
            writer = int(writers.until("started"))
            if number % 2:
                writers.until("done")
            time.sleep(chance.uniform(0, 0.03))
            os.kill(writer, signal.SIGKILL)
            assert writers.until("ended") == f"-{signal.SIGKILL:d}"
            cut_short |= {tuple(seal[:2]) for seal in deployment.seals() if seal[3] != HELD}

    assert len(cut_short) >= 2, "hardly a kill fell inside a write"
    assert len(writers.acknowledged) >= KILLS // 2
    assert set(writers.acknowledged) <= await answered(deployment)


@pytest.mark.slow
@on("threads", "sqlite", "sqlite async", "postgres+postgres", "postgres async")
@pytest.mark.in_turn(2)
async def test_a_graph_through_many_kills(threads):
    await survive_kills(threads)


@pytest.mark.slow
@every_session
@pytest.mark.in_turn(2)
async def test_a_session_through_many_kills(sessions):
    await survive_kills(sessions)


@pytest.mark.slow
@on("memories", "sqlite", "postgres+postgres async")
@pytest.mark.in_turn(2)
async def test_a_long_term_store_through_many_kills(memories):
    await survive_kills(memories)


async def write_from_three_processes(deployment):
    await answered(deployment)
    with Writers(deployment) as one, Writers(deployment) as two, Writers(deployment) as three:
        team = (one, two, three)
        for each in team:  # so that all have finished importing
            each.order(0, 0)
        assert [each.until("ended") for each in team] == ["0"] * 3
        for each in team:
            each.order(0, 40)
        assert [each.until("ended") for each in team] == ["0"] * 3

    acknowledged = {note for each in team for note in each.acknowledged}
    assert len(acknowledged) == 120 and acknowledged == await answered(deployment)


@pytest.mark.slow
@on("threads", "sqlite", "postgres+postgres async")
@pytest.mark.in_turn(2)
async def test_processes_share_a_thread(threads):
    await write_from_three_processes(threads)


@pytest.mark.slow
@every_session
@pytest.mark.in_turn(2)
async def test_processes_share_a_session(sessions):
    await write_from_three_processes(sessions)


@pytest.mark.slow
@on("memories", "sqlite async", "postgres+postgres")
@pytest.mark.in_turn(2)
async def test_processes_share_a_namespace(memories):
    await write_from_three_processes(memories)


@every_store
async def test_a_reader_sees_a_batch_whole_and_a_swap_loses_no_value(memories):
    store = memories.calling(await memories.guarded())

    async def swap(name):
        replaced = []
        for number in range(8):
            puts = [PutOp(("pair", side), "k", {"text": f"{name}{number}"}) for side in "ab"]
            replaced.append((await store.batch([GetOp(("pair", "a"), "k"), *puts]))[0])
            one, other = await store.search(("pair",))
            assert one.value == other.value
        return replaced

    replaced = [item for each in await asyncio.gather(*map(swap, "abcd")) for item in each]
    seen = {item.value["text"] for item in [*replaced, await store.get(("pair", "a"), "k")] if item}
    assert len(seen) == 32 and memories.alarms == []


@every_saver
async def test_threads_or_tasks_share_a_thread_with_a_reader(threads):
    graph = threads.calling(notes_graph(await threads.guarded()))

    async def write(name):
        for number in range(6):
            await graph.invoke({"notes": [f"{name}{number}"]}, thread())
            await graph.get_state_history(thread(), limit=4)

    await asyncio.gather(*map(write, "abcd"))
    assert await answered(threads) == {f"{name}{number}" for name in "abcd" for number in range(6)}


@every_session
async def test_threads_with_event_loops_of_their_own_share_a_guard(sessions):
    guard = sessions.guard()

    async def write(name):
        async with Sessions(sessions.store, sessions.heads) as own:
            own.guard = lambda *_: guard
            session, popped = own.guarded(), []
            for number in range(15):
                await session.add_items(said(f"{name}{number}", f"{name}{number}!"))
                popped.append(await session.pop_item())
                await session.get_items(2)
            return popped

    await sessions.guarded().get_items()
    with ThreadPoolExecutor(4) as pool:
        popped = [item for each in pool.map(asyncio.run, map(write, "abcd")) for item in each]

    texts = [item["content"] for item in popped + await sessions.guarded().get_items()]
    assert len(texts) == len(set(texts)) == 120


@on("threads", "sqlite", "postgres+postgres")
async def test_a_call_that_waits_too_long_says_so_and_is_no_alarm(threads):
    impatient = GuardedSaver(await threads.bare(), threads.guard(timeout=0.05))
    async with threads.guard().heads.lock(['["thread", "", "ann"]'], blocking=True) as (entries,):
        await entries.last(1)
        with pytest.raises(TimeoutError, match=r"held the guard's lock for 0\.05 s"):
            impatient.put(thread(), *checkpoint_of())
        impatient.put(thread("bob"), *checkpoint_of())

    assert impatient.put(thread(), *checkpoint_of()) == impatient.get_tuple(thread()).config


@on("threads", "sqlite+postgres")
async def test_the_heads_connection_may_be_cut_between_calls_or_within_one(threads):
    def cut_connections():
        own = "backend_type = 'client backend' AND pid != pg_backend_pid()"
        assert sql(
            threads.heads,
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {own}",
        )

    saver = await threads.guarded()
    first = saver.put(thread(), *checkpoint_of())
    cut_connections()
    assert saver.get_tuple(thread()).config == first

    put = saver.saver.put
    saver.saver.put = lambda *arguments: (put(*arguments), cut_connections())
    with pytest.raises(psycopg.OperationalError):
        saver.put(first, *checkpoint_of())
    assert saver.get_tuple(thread()).parent_config == first
