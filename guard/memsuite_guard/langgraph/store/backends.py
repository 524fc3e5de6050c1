"""How LangGraph's long-term stores differ: in what they keep of a value, and in their filters."""

import json
import math
import operator
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from decimal import Decimal
from typing import Any, cast

from langgraph.store.base import BaseStore, Item, Op, PutOp
from langgraph.store.base.batch import AsyncBatchedBaseStore
from langgraph.store.memory import InMemoryStore

from memsuite_guard.waiting import in_thread

Json = dict[str, Any]
Expiry = tuple[float, float]
"""The seconds that an item has left, and its TTL in minutes."""

_ITEMS_IN_A_BATCH = 100


class Backend:
    """For InMemoryStore, and for a store that we do not know. It may not let items expire."""

    has_ttl = False
    is_jsonb = False

    def __init__(self, store: Any) -> None:
        self.store = store
        self.is_async = isinstance(store, AsyncBatchedBaseStore)
        self.lists_newest_first = not isinstance(store, InMemoryStore)

    async def abatch(self, ops: Sequence[Op]) -> list[Any]:
        if self.is_async and _is_a_plain_put(ops):
            # Its own queue joins the puts of different namespaces, and so their embedding.
            namespace, key, value, index, ttl = cast(Any, ops[0])
            await self.store.aput(namespace, key, value, index, ttl=ttl)
            return [None]
        return list(await self.store.abatch(ops))

    def fixed(self, value: Mapping[str, Any]) -> Json:
        """A copy as the store will return it."""
        copy: Json = json.loads(json.dumps(dict(value)))
        return copy

    def loaded(self, value: Json) -> Any:
        """What the caller gets for a verified value, and may change without changing the store."""
        return self.fixed(value)

    def matching(self, items: Sequence[Item], wanted: Json) -> list[int]:
        """The places of the items that the filter picks."""
        return _picked_by(InMemoryStore(), items, wanted)

    @property
    def omits_expired(self) -> bool:
        return False

    def renewal(self, minutes: float) -> float | None:
        """The least number of seconds that an item has after a read refreshes it, if one does."""
        return None

    def expiries(self, namespace: str) -> dict[str, Expiry]:
        """Each key's expiry, from the store's own table, for `adopt` and `accept_restore`."""
        return {}


class _Sql(Backend):
    has_ttl = True
    expiries_query: str

    def __init__(self, store: Any) -> None:
        super().__init__(store)
        # The application's deserializer must see no unverified byte.
        self.deserializer = getattr(store, "_guarded_deserializer", store._deserializer)
        store._deserializer, store._guarded_deserializer = None, self.deserializer

    def loaded(self, value: Json) -> Any:
        return value

    def expiries(self, namespace: str) -> dict[str, Expiry]:
        with self.store._cursor() as cursor:
            rows = cursor.execute(self.expiries_query, [namespace]).fetchall()
        values = (row.values() if isinstance(row, dict) else row for row in rows)
        return {key: (float(left), float(minutes or 0)) for key, left, minutes in values}


class Sqlite(_Sql):
    expiries_query = """SELECT key, (julianday(expires_at) - julianday('now')) * 86400, ttl_minutes
        FROM store WHERE prefix = ? AND expires_at IS NOT NULL"""

    def fixed(self, value: Mapping[str, Any]) -> Json:
        import orjson  # SqliteStore's own, which also takes dates, UUIDs and dataclasses.

        copy: Json = orjson.loads(orjson.dumps(dict(value)))
        return copy

    def loaded(self, value: Json) -> Any:
        import orjson

        return self.deserializer(orjson.dumps(value)) if self.deserializer else value

    def matching(self, items: Sequence[Item], wanted: Json) -> list[int]:
        from langgraph.store.sqlite import SqliteStore

        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            return _picked_by(SqliteStore(database), items, wanted)

    def renewal(self, minutes: float) -> float | None:
        is_on = (self.store.ttl_config or {}).get("refresh_on_read")
        return math.floor(minutes * 60) if is_on else None


class Postgres(_Sql):
    is_jsonb = True
    expiries_query = """SELECT key, extract(epoch FROM expires_at - now()), ttl_minutes
        FROM store WHERE prefix = %s AND expires_at IS NOT NULL"""

    async def abatch(self, ops: Sequence[Op]) -> list[Any]:
        if self.is_async:
            return await super().abatch(ops)
        return list(await in_thread(lambda: self.store.batch(ops), pool="stores"))

    def matching(self, items: Sequence[Item], wanted: Json) -> list[int]:
        tests = [
            (key, _postgres_test(name, operand))
            for key, condition in wanted.items()
            for name, operand in (
                condition.items() if isinstance(condition, dict) else [("$eq", condition)]
            )
        ]
        return [
            place
            for place, item in enumerate(items)
            if all(key in item.value and test(item.value[key]) for key, test in tests)
        ]

    @property
    def omits_expired(self) -> bool:
        return bool((self.store.ttl_config or {}).get("omit_expired"))

    def renewal(self, minutes: float) -> float | None:
        return round(minutes) * 60  # Its column holds whole minutes.


def backend_of(store: BaseStore) -> Backend:
    # By name, since each store comes in a package of its own.
    kinds, name = {kind.__name__ for kind in type(store).__mro__}, type(store).__name__
    connection = getattr(store, "conn", None)
    if not isinstance(store, BaseStore):
        raise TypeError(
            f"GuardedStore wraps a LangGraph BaseStore, and this is an instance of {name}."
        )
    if "GuardedStore" in kinds:
        raise ValueError("This store is guarded already. Wrap the one inside it.")
    if "BaseSqliteStore" in kinds:
        return Sqlite(store)
    if "BasePostgresStore" in kinds:
        if not getattr(connection, "autocommit", True):
            raise ValueError(
                f"This {name}'s connection does not commit by itself, so a write that is sealed "
                "may yet be lost. Connect with autocommit=True."
            )
        return Postgres(store)
    if store.ttl_config:
        raise ValueError(
            f"The guard does not know when a {name} lets items expire, so that would look like "
            "deletion. Leave its ttl out."
        )
    return Backend(store)


def _is_a_plain_put(ops: Sequence[Any]) -> bool:
    """True for a single put that `aput` takes: not to an empty or a `langgraph` namespace."""
    first = ops[0]
    is_one_put = len(ops) == 1 and isinstance(first, PutOp) and first.value is not None
    return is_one_put and first.namespace[:1] not in ((), ("langgraph",))


def _picked_by(scratch: BaseStore, items: Sequence[Item], wanted: Json) -> list[int]:
    """An empty store of the same kind applies the filter, so it means just what it does there."""
    puts = [PutOp(("scratch",), str(place), item.value) for place, item in enumerate(items)]
    for first in range(0, len(puts), _ITEMS_IN_A_BATCH):
        scratch.batch(puts[first : first + _ITEMS_IN_A_BATCH])
    return sorted(int(item.key) for item in scratch.search((), filter=wanted, limit=len(items)))


_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def _postgres_test(name: str, operand: Any) -> Callable[[Any], bool]:
    if name in ("$eq", "$ne"):
        import orjson

        wanted = _as_jsonb(orjson.loads(orjson.dumps(operand)))
        return lambda value: (_as_jsonb(value) == wanted) == (name == "$eq")
    if name not in _ORDERS:
        raise ValueError(f"Unsupported operator: {name}")

    def compares(value: Any) -> bool:
        """PostgresStore compares even numbers as text."""
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        text = f"{Decimal(text):f}" if isinstance(value, float) else text
        return value is not None and _ORDERS[name](text, str(operand))

    return compares


def _as_jsonb(value: Any) -> Any:
    """A form that compares as JSONB does, where 1 equals 1.0 but not true."""
    if isinstance(value, dict):
        return {key: _as_jsonb(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_jsonb, value))
    return (value,) if isinstance(value, bool) else value
