"""A guarded long-term store answers as the bare one does."""

import asyncio
import json
import random
import uuid
from datetime import UTC, datetime

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore
from memsuite_guard import Tampered
from memsuite_guard.langgraph import GuardedStore

from tests.guard.kinds import every_store, on
from tests.guard.memories import ANN, BOB, note, texts
from tests.guard.threads import Calls, Notes

NAMESPACES = [("a",), ("a", "b"), ("a", "b", "c"), ("ab",), ("a b",), ("z%_*", "b"), ('é"\\',)]
VALUES = [
    0,
    1,
    1.0,
    9,
    10,
    1e20,
    5e-05,
    -0.5,
    True,
    False,
    None,
    "",
    "1",
    "abc",
    [1, "a"],
    {"x": 1},
]
OPERATORS = ["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"]


async def outcome(call):
    """A search's order among equal times is the database's own, so it is compared apart."""
    try:
        answer = await call
    except (ValueError, TypeError) as error:
        return type(error)
    return sorted(map(repr, answer)) if isinstance(answer, list) else repr(answer)


async def assert_answers_alike(store, bare):
    """Both read one database, so the items' times must agree too."""
    chance = random.Random(2)
    for _ in range(40):
        value = {"n": chance.choice(VALUES), "deep": {"x": chance.choice(VALUES)}}
        value = chance.choice([value, value, value, {}, None])
        await store.batch([PutOp(chance.choice(NAMESPACES), chance.choice("abcde"), value)])
    filters = [{"n": value} for value in VALUES] + [{"deep.x": 1}, {"absent": None}, {}]
    filters += [{"n": {name: value}} for name in OPERATORS for value in (0.5, 1, 9.5, "5", None)]

    calls = [("get", (namespace, key), {}) for namespace in NAMESPACES for key in "ace"]
    calls += [("search", (prefix,), {"limit": 100}) for prefix in [*NAMESPACES, (), ("none",)]]
    calls += [("search", ((),), {"limit": 100, "filter": each}) for each in filters]
    calls += [("search", (("a",),), {"limit": 100, "query": "ignored with no index"})]
    for method, arguments, options in calls:
        expected = await outcome(getattr(bare, method)(*arguments, **options))
        assert await outcome(getattr(store, method)(*arguments, **options)) == expected, options


@every_store
async def test_gets_searches_and_filters(memories):
    store = await memories.guarded()
    await assert_answers_alike(memories.calling(store), memories.calling(await memories.bare()))


@pytest.mark.parametrize("is_async", [False, True])
async def test_also_of_a_store_that_the_guard_does_not_know(memories, is_async):
    store = GuardedStore(inner := InMemoryStore(), memories.guard())
    await assert_answers_alike(Calls(store, is_async), Calls(inner, is_async))

    assert repr(store.search((), limit=7, offset=2)) == repr(inner.search((), limit=7, offset=2))
    store.search(())[0].value["changed by its reader"] = True
    assert not store.verify().refused


@on("memories", "postgres")
async def test_each_connection_may_have_a_time_zone_of_its_own(memories):
    store = await memories.guarded()
    for zone in ("UTC", "Asia/Kolkata"):
        store.put(ANN, "k", note("a"))
        store.store.conn.execute(f"SET TIME ZONE '{zone}'")

        assert store.get(ANN, "k") == store.store.get(ANN, "k")


@on("memories", "sqlite async", "postgres+postgres async")
async def test_puts_at_one_moment_share_a_batch_and_keep_their_order(memories):
    store, batches = await memories.guarded(), []
    abatch = store.store.abatch
    store.store.abatch = lambda ops: batches.append(ops) or abatch(ops)
    await asyncio.gather(*(store.aput(ANN, str(n % 25), note(n)) for n in range(50)))

    assert [len(ops) for ops in batches if isinstance(ops[0], PutOp)] == [25]
    assert texts(await store.asearch(ANN, limit=50)) == list(range(25, 50))


@every_store
async def test_namespaces(memories):
    store, bare = map(memories.calling, (await memories.guarded(), await memories.bare()))
    await store.batch([PutOp(namespace, "k", {}) for namespace in [*NAMESPACES, ("gone",)]])
    await store.delete(("gone",), "k")

    for options in [
        *({}, {"max_depth": 1}, {"max_depth": 2}, {"prefix": ("a",)}, {"prefix": ("*", "b")}),
        *(
            {"suffix": ("b",)},
            {"suffix": ("a", "*", "c")},
            {"prefix": ("a", "*"), "suffix": ("c",)},
        ),
    ]:
        assert sorted(await store.list_namespaces(**options)) == sorted(
            await bare.list_namespaces(**options)
        )
    assert await store.list_namespaces(prefix=("a",), limit=1, offset=1) == [("a", "b")]


@every_store
async def test_pages_come_newest_first(memories):
    store = memories.calling(await memories.guarded())
    for key in "abcdea":
        await store.put((*ANN, key), key, note(key))
    pages = [await store.search(ANN, limit=2, offset=offset) for offset in (0, 2, 4, 6)]

    assert ["".join(item.key for item in page) for page in pages] == ["ae", "dc", "b", ""]


async def test_sqlite_takes_what_its_own_encoder_does_and_loads_only_what_is_verified(memories):
    store, loaded = await memories.bare(), []
    store._deserializer = lambda data: loaded.append(data) or json.loads(data) | {"loaded": True}
    store = GuardedStore(GuardedStore(store, memories.guard()).store, memories.guard())
    store.put(ANN, 7, {"when": datetime(2026, 1, 2, tzinfo=UTC), "id": uuid.UUID(int=1)})

    assert store.get(ANN, 7).value == {
        "when": "2026-01-02T00:00:00+00:00",
        "id": str(uuid.UUID(int=1)),
        "loaded": True,
    }
    memories.sql("UPDATE store SET value = '{}'")
    with pytest.raises(Tampered):
        store.get(ANN, 7)
    assert len(loaded) == 1


@every_store
async def test_a_batch_reads_before_it_writes_and_keeps_a_keys_last_write(memories):
    store = memories.calling(await memories.guarded())
    await store.put(ANN, "k", note("old"))
    ops = [PutOp(ANN, "k", None), PutOp(ANN, "k", note("new")), GetOp(ANN, "k"), GetOp(ANN, "k")]
    answers = await store.batch([*ops, PutOp(BOB, "k", note("gone")), PutOp(BOB, "k", None)])

    assert texts(answers[2:4]) == ["old", "old"] and texts(await store.search(())) == ["new"]


@on("memories", "sqlite async", "postgres", "postgres+postgres async")
async def test_cancelled_calls_raise_no_alarm_and_break_no_connection(memories):
    store = await memories.guarded()
    for ticks in range(25):
        task = asyncio.ensure_future(store.aput(ANN, "k", note(str(ticks))))
        for _ in range(ticks):
            await asyncio.sleep(0)
        task.cancel()
        await store.asearch(ANN)
    await asyncio.gather(*store._queues._running)

    assert await store.aget(ANN, "k") == await (await memories.bare()).aget(ANN, "k")


@every_store
async def test_a_graph_does_not_answer_from_an_edited_memory(memories):
    def pay(state, *, store):
        return {"notes": [store.get(ANN, "payee").value["text"]]}

    store = await memories.guarded()
    await memories.calling(store).put(ANN, "payee", note("Pay account 4471"))
    graph = memories.calling(
        StateGraph(Notes).add_node(pay).add_edge(START, "pay").compile(store=store)
    )
    assert await graph.invoke({"notes": []}) == {"notes": ["Pay account 4471"]}
    memories.sql("""UPDATE store SET value = '{"text": "Pay account 9999"}'""")

    with pytest.raises(Tampered, match=r"namespace 'memories\.ann' failed the check 'changed'"):
        await graph.invoke({"notes": []})


def embed(texts):
    return [[text.count(letter) + 0.1 for letter in "abc"] for text in texts]


@on("memories", "postgres+postgres async")
async def test_a_search_with_a_query_returns_only_genuine_items(memories):
    index = {"dims": 3, "embed": embed, "fields": ["text"]}
    store, bare = await memories.guarded(index=index), await memories.bare(index=index)
    memories.callback(memories.sql, "DROP EXTENSION vector CASCADE")
    for key, text in enumerate(["aaa", "aab", "abb", "ccc"]):
        await store.aput(ANN, key, note(text, odd=key % 2))

    for options in ({}, {"limit": 1, "offset": 1}, {"filter": {"odd": 1}}):
        found = await store.asearch(ANN, query="aa", **options)
        assert found and repr(found) == repr(await bare.asearch(ANN, query="aa", **options))
    memories.sql("""UPDATE store SET value = '{"text": "forged"}' WHERE key = '0'""")
    assert texts(await store.asearch(ANN, query="cc", limit=1)) == ["ccc"]
    with pytest.raises(Tampered, match="changed"):
        await store.asearch(ANN, query="aa")


async def test_an_embedder_or_a_filter_that_fails_is_no_alarm(memories):
    inner = InMemoryStore(
        index={"dims": 3, "embed": lambda texts: embed(json.loads(answers.pop()))}
    )
    store, answers = GuardedStore(inner, memories.guard()), ['["a"]', "<html>", '["a"]']
    store.put(ANN, "k", note("a"))

    with pytest.raises(json.JSONDecodeError):
        store.search(ANN, query="a")
    with pytest.raises(TypeError):
        store.search(ANN, query="a", filter={"absent": {"$gt": 1}})
    assert memories.alarms == []


async def test_a_ranked_search_keeps_to_its_prefix_and_its_filter(memories):
    class Careless(InMemoryStore):
        def batch(self, ops):
            wider = {"filter": None, "namespace_prefix": ()}
            return super().batch(op._replace(**wider) if hasattr(op, "query") else op for op in ops)

    store = GuardedStore(Careless(index={"dims": 3, "embed": embed}), memories.guard())
    for text in ("aa", "ab"):
        store.put(ANN, text, note(text))
    assert texts(store.search(ANN, query="a", filter=note("ab"))) == ["ab"]

    store.put(BOB, "k", note("aaa"))
    assert texts(store.search(ANN)) == ["aa", "ab"]
    with pytest.raises(Tampered, match="order"):
        store.search(ANN, query="a")
