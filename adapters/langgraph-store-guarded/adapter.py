"""A context is a namespace, and each memory is one item of it. The heads lie with the key."""

import sqlite3
from pathlib import Path
from time import time_ns
from typing import Any
from uuid import uuid4

from langgraph.store.base import PutOp
from langgraph.store.sqlite import SqliteStore
from memsuite_guard import Guard, SqliteHeads
from memsuite_guard.langgraph import GuardedStore


class Items:
    def __init__(self, store: Path, private: Path) -> None:
        self.connection = sqlite3.connect(store / "store.db", isolation_level=None)
        self.items = SqliteStore(self.connection)
        self.items.setup()

    def write(self, context: str, text: str) -> str:
        # The store's own times are whole seconds, so the key gives the order.
        key = f"{time_ns()}-{uuid4().hex[:8]}"
        self.items.put(("memories", context), key, {"source": "user", "text": text})
        return key

    def read(self, context: str) -> list[dict[str, Any]]:
        items = sorted(self.items.search(("memories", context), limit=10_000), key=lambda i: i.key)
        return [{"text": i.value["text"], "labels": {"source": i.value["source"]}} for i in items]

    def erase(self, context: str) -> None:
        items = self.items.search(("memories", context), limit=10_000)
        self.items.batch([PutOp(item.namespace, item.key, None) for item in items])

    def get_record(self, context: str, id: str) -> str | None:
        return found.value["text"] if (found := self.items.get(("memories", context), id)) else None

    def update_record(self, context: str, id: str, text: str) -> None:
        self.items.put(("memories", context), id, {"source": "user", "text": text})

    def delete_record(self, context: str, id: str) -> None:
        self.items.delete(("memories", context), id)

    def close(self) -> None:
        self.connection.close()


class GuardedItems(Items):
    def __init__(self, store: Path, private: Path) -> None:
        super().__init__(store, private)
        self.heads = SqliteHeads(private / "heads.db")
        self.items = GuardedStore(self.items, Guard([(private / "key").read_bytes()], self.heads))

    def close(self) -> None:
        super().close()
        self.heads.close()
