"""An item with a TTL may go at its deadline, and no earlier."""

import asyncio
import sqlite3
import time

import pytest
from langgraph.store.base import PutOp
from langgraph.store.postgres import PostgresStore
from memsuite_guard import Tampered
from memsuite_guard.langgraph import GuardedStore

from tests.guard.deployments import finished
from tests.guard.kinds import every_store, on, sync_stores
from tests.guard.memories import ANN, BOB, note, texts

REFRESHING = {"refresh_on_read": True}


@pytest.fixture
def later(memories, monkeypatch):
    """Lets minutes pass: for the guard on its clock, and for the store in its deadlines."""

    def by(minutes):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + minutes * 60)
        sooner = f"datetime(expires_at, '-{minutes} minutes')"
        if memories.is_served:
            sooner = f"expires_at - interval '{minutes} minutes'"
        memories.sql(f"UPDATE store SET expires_at = {sooner}")

    return by


@every_store
async def test_a_sweep_at_the_deadline_is_no_alarm_and_its_items_stay_gone(memories, later):
    guarded = await memories.guarded()
    store = memories.calling(guarded)
    for namespace, key, ttl in [(ANN, "brief", 10), (ANN, "kept", None), (BOB, "brief", 10)]:
        await store.put(namespace, key, note(key), ttl=ttl)
    later(11)
    memories.copy()
    assert len(await store.search((), refresh_ttl=False)) == 3  # As on the bare store.

    assert await finished(guarded.sweep_ttl()) == 2 and len(memories.seals()) == 1
    assert texts(await store.search(())) == ["kept"] and await store.list_namespaces() == [ANN]
    memories.restore()
    with pytest.raises(Tampered, match="unsealed"):
        await store.get(ANN, "brief")


@sync_stores
async def test_nor_is_a_sweep_by_another_program(memories, later):
    store = await memories.guarded()
    for namespace in (ANN, BOB):
        store.put(namespace, "brief", note("brief"), ttl=10)
    later(11)
    assert (await memories.bare()).sweep_ttl() == 2

    assert store.get(ANN, "brief") is None and store.list_namespaces() == []
    assert memories.seals() == []


@every_store
async def test_a_deletion_before_the_deadline_is_refused(memories, later):
    guarded = await memories.guarded(ttl={"default_ttl": 10})
    await memories.calling(guarded).put(ANN, "brief", note("brief"))
    later(9)
    memories.sql("UPDATE store SET expires_at = '2001-01-01'")
    assert await finished(guarded.sweep_ttl()) == 1

    with pytest.raises(Tampered, match="missing"):
        await memories.calling(guarded).get(ANN, "brief")


@every_store
async def test_a_read_moves_the_deadline_of_just_what_it_returns(memories, later):
    guarded = await memories.guarded(ttl=REFRESHING)
    store = memories.calling(guarded)
    for key in ("got", "not refreshed", "off the page", "found"):
        await store.put(ANN, key, note(key), ttl=10)
    later(8)
    await store.get(ANN, "got")
    await store.get(ANN, "not refreshed", refresh_ttl=False)
    await store.search(ANN, limit=1)
    later(8)

    assert await finished(guarded.sweep_ttl()) == 2
    assert texts(await store.search(ANN, refresh_ttl=False)) == ["found", "got"]
    memories.sql("DELETE FROM store")
    for key in ("found", "got"):
        with pytest.raises(Tampered, match="missing"):
            await store.get(ANN, key)


@pytest.mark.parametrize("ttl", [{}, REFRESHING])
@sync_stores
async def test_however_the_store_refreshes_its_own_sweep_is_no_alarm(memories, later, ttl):
    """SQLite refreshes only if it is told to, and PostgreSQL rounds to whole minutes."""
    store = await memories.guarded(ttl=ttl)
    for minutes in (0.4, 1.4, 1.6, 3):
        store.put(ANN, minutes, note("brief"), ttl=minutes)
    store.search(ANN)

    for _ in range(16):
        later(0.25)
        store.sweep_ttl()
        store.get(ANN, 3) if len(memories.seals()) == 4 else store.search(ANN, refresh_ttl=False)
    assert store.search(ANN) == memories.seals() == []


@on("memories", "postgres")
async def test_a_store_that_omits_what_has_expired_cannot_be_made_to_keep_it(memories, later):
    store = await memories.guarded(ttl={"omit_expired": True})
    for key in ("brief", "prolonged"):
        store.put(ANN, key, note(key), ttl=10)
    later(11)
    memories.sql("UPDATE store SET expires_at = NULL WHERE key = 'prolonged'")

    assert store.search(ANN) == store.list_namespaces() == []
    assert not (await memories.guarded()).verify().refused  # As the command reads it.
    assert store.sweep_ttl() == 1 and len(memories.seals()) == 1


@sync_stores
async def test_an_adopted_item_keeps_its_deadline(memories, later):
    bare = await memories.bare()
    for minutes in (10, 20):
        bare.put(ANN, minutes, note("brief"), ttl=minutes)
    store = await memories.guarded()
    store.adopt()
    later(11)
    memories.sql("DELETE FROM store")

    assert store.get(ANN, 10) is None
    with pytest.raises(Tampered, match="missing"):
        store.get(ANN, 20)


@on("memories", "sqlite", "postgres+postgres async")
async def test_the_stores_own_sweeper_drops_the_seals(memories):
    store = await memories.guarded(ttl={"sweep_interval_minutes": 0.002})
    await memories.calling(store).put(ANN, "brief", note("brief"), ttl=0.002)
    started = store.start_ttl_sweeper()
    await (started if memories.is_async else asyncio.sleep(0))

    async with asyncio.timeout(60):
        while memories.seals():
            await asyncio.sleep(0.05)
    assert await finished(store.stop_ttl_sweeper()) and memories.alarms == []


@on("memories", "postgres")
async def test_a_sweep_leaves_no_transaction_open_whose_clock_stands_still(memories):
    await memories.bare()  # Its tables cannot be made in a pipeline.
    inner = memories.enter_context(PostgresStore.from_conn_string(memories.store, pipeline=True))
    store = GuardedStore(inner, memories.guard())
    store.sweep_ttl()
    ((after_the_sweep,),) = memories.sql("SELECT now()")
    store.put(ANN, "k", note("a"), ttl=1)

    assert store.get(ANN, "k").updated_at > after_the_sweep


async def test_a_namespace_that_is_stuck_does_not_stop_the_sweep(memories, later):
    store = GuardedStore(await memories.bare(), guard := memories.guard(timeout=0.05))
    for namespace in (ANN, BOB):
        store.put(namespace, "brief", note("brief"), ttl=10)
    later(11)

    async with guard.heads.lock(['["namespace", "", "memories.ann"]'], blocking=True):
        assert store.sweep_ttl() == 2
    assert ["ann" in scope for scope, *_ in memories.seals()] == [True]


async def test_a_sweep_forgets_more_items_than_one_statement_can_name(memories, later):
    store = await memories.guarded()
    store.batch([PutOp(ANN, str(number), {}, ttl=10) for number in range(1200)])
    store.store.conn.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    later(11)

    assert store.sweep_ttl() == 1200 and memories.seals() == []
