"""Edits to a long-term store's table, and the reads that must refuse each."""

import traceback

import pytest
from memsuite_guard import Tampered

from tests.guard.deployments import KEY, NEW_KEY, refused
from tests.guard.kinds import every_store, on, sync_stores
from tests.guard.memories import ANN, BOB, note, texts

THE_ROW = "WHERE prefix = 'memories.ann' AND key = 'pay'"
OTHERS = "(SELECT value FROM store WHERE prefix = '{}' AND key = '{}')"
EDITS = {
    "its value": ("changed", f"""UPDATE store SET value = '{{"text": "secret x"}}' {THE_ROW}"""),
    "a neighbour's value": (
        "changed",
        f"UPDATE store SET value = {OTHERS.format('memories.ann', 'other')} {THE_ROW}",
    ),
    "another user's value": (
        "changed",
        f"UPDATE store SET value = {OTHERS.format('memories.bob', 'pay')} {THE_ROW}",
    ),
    "its age": ("changed", f"UPDATE store SET updated_at = '2001-01-01 00:00:00' {THE_ROW}"),
    "its birth": ("changed", f"UPDATE store SET created_at = '2001-01-01 00:00:00' {THE_ROW}"),
    "no time": ("unreadable", f"UPDATE store SET updated_at = NULL {THE_ROW}"),
    "no object": ("unreadable", f"""UPDATE store SET value = '["secret"]' {THE_ROW}"""),
    "deleted": ("missing", f"DELETE FROM store {THE_ROW}"),
    "all deleted": ("missing", "DELETE FROM store WHERE prefix = 'memories.ann'"),
    "moved": ("missing", f"UPDATE store SET prefix = 'elsewhere' {THE_ROW}"),
}


async def seed(memories):
    store = memories.calling(await memories.guarded())
    for namespace, key in [(BOB, "pay"), (ANN, "pay"), (ANN, "other")]:
        await store.put(namespace, key, note(f"secret {namespace[1]} {key}"))
    return store


async def checks_of(*reads):
    checks = set()
    for read in reads:
        with pytest.raises(Tampered) as caught:
            await read()
        assert "secret" not in "".join(traceback.format_exception(caught.value, limit=0))
        checks.add(caught.value.check)
    return checks


@pytest.mark.parametrize("name", EDITS)
@on("memories", "sqlite", "postgres+postgres async")
async def test_an_edit_is_refused_by_every_read_that_covers_it(memories, name):
    store, (check, statement) = await seed(memories), EDITS[name]
    memories.sql(statement)

    assert {check} == await checks_of(
        lambda: store.get(ANN, "pay"),
        lambda: store.search(ANN, limit=1),
        lambda: store.search(ANN, filter={"text": "none"}),
        lambda: store.search(("memories",), offset=50),
    )
    assert texts(await store.search(BOB)) == ["secret bob pay"]
    assert await store.list_namespaces() == [ANN, BOB]


@pytest.mark.parametrize(("prefix", "key"), [("memories.ann", "new"), ("memories.ann.x", "pay")])
@every_store
async def test_so_is_an_added_item(memories, prefix, key):
    store = await seed(memories)
    memories.sql(
        f"INSERT INTO store SELECT '{prefix}', '{key}', value, created_at, updated_at, NULL, NULL"
        f" FROM store {THE_ROW}"
    )

    reads = lambda: store.search(ANN), lambda: store.get(tuple(prefix.split(".")), key)
    assert await checks_of(*reads) == {"unsealed"}
    assert await store.list_namespaces() == [ANN, BOB]


@pytest.mark.parametrize("later", [note("secret newer"), None])
@every_store
async def test_and_a_rollback_until_the_item_is_put_or_deleted(memories, later):
    store = await seed(memories)
    memories.copy()
    change = (store.put, (ANN, "pay", later)) if later else (store.delete, (ANN, "pay"))
    await change[0](*change[1])
    memories.restore()

    assert await checks_of(lambda: store.get(ANN, "pay")) == {"changed" if later else "unsealed"}
    await change[0](*change[1])
    assert len(await store.search(ANN)) == 1 + bool(later)


@on("memories", "postgres")
async def test_an_update_launders_no_edit_of_the_time_that_it_keeps(memories):
    store = await seed(memories)
    memories.sql(EDITS["its birth"][1])
    await store.put(ANN, "pay", note("newer"))

    assert await checks_of(lambda: store.get(ANN, "pay")) == {"changed"}


async def test_a_time_that_a_trigger_chose_pushes_no_item_off_the_page(memories):
    store = await seed(memories)
    memories.sql(
        "CREATE TRIGGER age AFTER INSERT ON store BEGIN"
        " UPDATE store SET updated_at = '2001-01-01' WHERE key = NEW.key; END"
    )
    await store.put(ANN, "deny", note("deny"))

    assert texts(await store.search(ANN, limit=1)) == ["deny"]


async def test_a_table_that_answers_twice_is_refused(memories):
    store = await seed(memories)
    memories.sql(
        "ALTER TABLE store RENAME TO kept;"
        "CREATE TABLE store AS SELECT * FROM kept UNION ALL SELECT * FROM kept"
    )

    assert await checks_of(lambda: store.search(ANN)) == {"order"}


@sync_stores
async def test_resealing_and_accepting_a_backup_launder_nothing(memories):
    store = await seed(memories)
    memories.copy()
    await store.put(BOB, "later", note("lost with the restore"))
    memories.restore()
    memories.sql(EDITS["its value"][1])
    both = await memories.guarded([NEW_KEY, KEY])

    assert refused(both.reseal()) == {"memories.ann": "changed", "memories.bob": "missing"}
    assert refused(both.accept_restore()) == {"memories.ann": "changed"}
    assert both.adopt(ANN) == (["memories.ann"], [])
    assert (await memories.guarded([NEW_KEY])).verify() == (["memories.ann", "memories.bob"], [])


@on("memories", "sqlite async")
async def test_an_async_store_is_sent_to_the_command_for_adopting(memories):
    with pytest.raises(TypeError, match="use the command memsuite-guard"):
        (await memories.guarded()).adopt()
