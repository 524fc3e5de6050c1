"""One conversation's trouble stays its own: in `verify`, in the locks and in the pool."""

import asyncio
import os
import socket
import sqlite3
import threading
from contextlib import AsyncExitStack, ExitStack, closing, suppress

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from memsuite_guard import Guard, PostgresHeads, Unchecked
from memsuite_guard.langgraph import GuardedSaver
from memsuite_guard.seals import Scope
from memsuite_guard.waiting import run_blocking
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from tests.guard.deployments import KEY, Killed, cut, refused
from tests.guard.kinds import on, sync_savers
from tests.guard.threads import Calls, checkpoint_of, notes_graph, thread

on_postgres_heads = on("threads", "sqlite+postgres")


def scopes(*names):
    return [Scope("thread", "", name).text for name in names]


@pytest.mark.parametrize("metadata", ["9" * 5000, "[" * 50_000], ids=["digits", "depth"])
@on("threads", "sqlite", "sqlite async")
async def test_a_row_that_breaks_the_parser_hides_no_other_damage(threads, metadata):
    saver = await threads.guarded()
    for name in ("ann", "bob", "cy"):
        await threads.calling(saver).put(thread(name), *checkpoint_of())
    threads.sql(f"UPDATE checkpoints SET metadata = '{metadata}' WHERE thread_id = 'ann'")
    threads.sql("DELETE FROM checkpoints WHERE thread_id = 'bob'")

    report = await asyncio.to_thread(saver.verify)
    assert (report.done, refused(report)) == (["cy"], {"ann": "unreadable", "bob": "missing"})


@on("threads", "sqlite", "sqlite async")
async def test_nor_does_an_id_that_is_not_text(threads):
    saver = await threads.guarded()
    for name in ("ann", "bob"):
        await threads.calling(saver).put(thread(name), *checkpoint_of())
    threads.sql("UPDATE checkpoints SET thread_id = CAST(x'ff' AS TEXT) WHERE thread_id = 'bob'")

    report = await asyncio.to_thread(saver.verify)
    nameless = "" if threads.is_async else "\udcff"
    assert (report.done, refused(report)) == (["ann"], {"bob": "missing", nameless: "unreadable"})
    assert all(str(alarm).encode() for alarm in report.refused)


async def test_nor_an_item_or_a_namespace_that_cannot_be_read(memories):
    store = await memories.guarded()
    for name in ("ann", "bob", "cy", "di"):
        store.put((name,), "k", {})
    memories.sql(
        "UPDATE store SET updated_at = 'never' WHERE prefix = 'ann';"
        "UPDATE store SET prefix = 'x..y' WHERE prefix = 'bob'"
    )
    expected = {"ann": "unreadable", "bob": "missing", "x..y": "unsealed"}
    assert (store.verify().done, refused(store.verify())) == (["cy", "di"], expected)

    memories.sql("UPDATE store SET prefix = CAST(x'ff' AS TEXT) WHERE prefix = 'cy'")
    assert store.verify().done == ["di"]


@sync_savers
async def test_a_thread_that_is_stuck_is_reported_apart_from_the_alarms(threads):
    saver = GuardedSaver(await threads.bare(), threads.guard(timeout=0.05))
    saver.put(thread("bob"), *checkpoint_of())
    with cut(saver.saver, "put", True, Killed):
        saver.put(thread(), *checkpoint_of())

    async with threads.guard().heads.lock(scopes("ann"), blocking=True) as (entries,):
        await entries.last(1)
        done, (stuck,) = saver.verify()
        with pytest.raises(TimeoutError):
            saver.verify("ann")
    assert done == ["bob"] and isinstance(stuck, Unchecked) and threads.alarms == []
    assert str(stuck) == "thread 'ann' could not be checked: TimeoutError"


@sync_savers
async def test_a_sync_call_on_an_event_loop_waits_for_no_other_conversation(threads):
    guard = threads.guard(timeout=2, **{"connections": 3} if threads.is_served else {})
    graph = notes_graph(GuardedSaver(await threads.bare(), guard))
    async with AsyncExitStack() as tasks:
        for first in (0, 400, 800):
            others = scopes(*map(str, range(first, first + 400)))
            entries = await tasks.enter_async_context(guard.heads.lock(others, blocking=False))
            await entries[0].last(1)

        assert graph.invoke({"notes": ["a"]}, thread())["notes"] == ["a", "saw a"]


@pytest.mark.parametrize("stuck", [1, 12])
@on_postgres_heads
async def test_callers_of_stuck_conversations_leave_the_pool_to_the_others(threads, stuck):
    saver = GuardedSaver(InMemorySaver(), threads.guard(connections=4))
    names = [f"stuck {number}" for number in range(stuck)]

    async with threads.guard().heads.lock(scopes(*names), blocking=True) as entries:
        await entries[0].last(1)
        puts = [saver.aput(thread(name), *checkpoint_of()) for name in (names * 24)[:24]]
        waiting = asyncio.gather(*puts)
        await asyncio.sleep(0.2)
        await asyncio.wait_for(notes_graph(saver).ainvoke({"notes": ["a"]}, thread()), 30)
        assert not waiting.done()
    assert len(await waiting) == 24


@on_postgres_heads
async def test_so_do_the_writers_of_one_whose_store_hangs(threads):
    class Hanging(InMemorySaver):
        async def aput_writes(self, config, *rest):
            if config["configurable"]["thread_id"] == "stuck":
                await goes_on.wait()
            await super().aput_writes(config, *rest)

    saver, goes_on = GuardedSaver(Hanging(), threads.guard(connections=4)), asyncio.Event()
    config = await saver.aput(thread("stuck"), *checkpoint_of())
    waiting = asyncio.gather(*(saver.aput_writes(config, [("a", 1)], task) for task in "abcdefgh"))
    await asyncio.sleep(0.2)

    await asyncio.wait_for(notes_graph(saver).ainvoke({"notes": ["a"]}, thread()), 30)
    goes_on.set()
    await waiting


@on("memories", "sqlite async", "postgres+postgres")
async def test_nor_do_the_searches_and_puts_that_wait_for_one_namespace(memories):
    store = await memories.guarded()
    for name in "amz":
        await store.aput(("users", name), "k", {})
    with cut(store.store, "abatch" if memories.is_async else "batch", False):
        await store.aput(("users", "m"), "k", {})
    stuck = [Scope("namespace", "", "users.m").text]

    async with memories.guard().heads.lock(stuck, blocking=True) as (entries,):
        await entries.last(1)
        puts = [store.aput(("users", "m"), "k", {"n": number}) for number in range(50)]
        waiting = asyncio.gather(*puts, *(store.asearch(("users",)) for _ in range(5)))
        await asyncio.sleep(0.2)
        for name in "az":
            await asyncio.wait_for(store.aput(("users", name), "k", {}), 30)
        assert not waiting.done()
    await waiting
    assert (await store.aget(("users", "m"), "k")).value == {"n": 49}


async def test_timeout_bounds_the_wait_for_a_busy_file_and_a_caller_can_give_up(threads):
    saver = GuardedSaver(InMemorySaver(), threads.guard(timeout=0.3))
    patient = GuardedSaver(InMemorySaver(), threads.guard(timeout=3600))
    threads.enter_context(closing(sqlite3.connect(threads.heads))).execute("BEGIN IMMEDIATE")
    puts = [saver.aput(thread(str(number)), *checkpoint_of()) for number in range(500)]
    puts.append(asyncio.wait_for(patient.aput(thread(), *checkpoint_of()), 0.1))

    async with asyncio.timeout(20):
        errors = await asyncio.gather(*puts, return_exceptions=True)
    assert set(map(type, errors)) == {TimeoutError} and "busy for 0.3 s" in str(errors[0])


@on("threads", "sqlite", "sqlite+postgres")
async def test_a_forked_worker_does_not_keep_the_lock_of_a_parent_that_died(threads):
    end_of_the_test, still_running = os.pipe()
    if not (parent := os.fork()):
        try:
            lock = threads.guard().heads.lock(scopes("ann"), blocking=True)
            run_blocking(run_blocking(lock.__aenter__())[0].last(1))
            os.close(still_running)
            if not os.fork():
                os.read(end_of_the_test, 1)
        finally:
            os._exit(0)
    threads.callback(os.close, still_running)
    os.close(end_of_the_test)
    os.waitpid(parent, 0)

    assert GuardedSaver(InMemorySaver(), threads.guard(timeout=20)).put(thread(), *checkpoint_of())


class Relay(ExitStack):
    """Passes bytes to a server on loopback until `is_silent`, and then neither reads nor closes."""

    def __init__(self, url):
        super().__init__()
        self.is_silent = False
        self._server = "127.0.0.1", int(conninfo_to_dict(url)["port"])
        self._listener = self._closed_at_the_end(socket.create_server(("127.0.0.1", 0)))
        self.url = make_conninfo(url, port=self._listener.getsockname()[1])
        threading.Thread(target=self._accept, daemon=True).start()

    def _closed_at_the_end(self, end):
        self.enter_context(end)
        self.enter_context(suppress(OSError))
        self.callback(end.shutdown, socket.SHUT_RDWR)
        return end

    def _accept(self):
        with suppress(OSError):
            while client := self._closed_at_the_end(self._listener.accept()[0]):
                server = self._closed_at_the_end(socket.create_connection(self._server))
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and not self.is_silent:
                sink.sendall(data)


@pytest.mark.parametrize("is_async", [False, True])
@on_postgres_heads
async def test_timeout_bounds_each_wait_for_a_silent_server(threads, is_async):
    with Relay(threads.heads) as relay:
        heads = PostgresHeads(relay.url, timeout=1)
        saver = Calls(GuardedSaver(InMemorySaver(), Guard([KEY], heads)), is_async)
        config = await saver.put(thread(), *checkpoint_of())
        relay.is_silent = True
        too_much_to_send = [("notes", 1)] * 2000, "t" * 2000

        for call in (
            lambda: saver.put_writes(config, *too_much_to_send),
            lambda: saver.get_tuple(thread()),  # It has to connect again.
        ):
            with pytest.raises(TimeoutError, match="has not answered for 1 s"):
                await asyncio.wait_for(call(), 30)
