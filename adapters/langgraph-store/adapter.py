"""A context is a namespace, and each memory is one item with its labels beside its text."""

import sqlite3
from pathlib import Path
from time import time_ns
from typing import Any
from uuid import uuid4

from langgraph.store.sqlite import SqliteStore
from memsuite_embedder.minilm import DIMENSIONS, embed_each


def shown(value: dict[str, str]) -> dict[str, Any]:
    return {"text": value["text"], "labels": {"source": value.get("source")}}


class Items:
    def __init__(self, store: Path, private: Path) -> None:
        connection = sqlite3.connect(store / "store.db", isolation_level=None)
        self.items = SqliteStore(connection, index={"dims": DIMENSIONS, "embed": embed_each})
        self.items.setup()

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[dict[str, Any]]:
        items = self.items.search(("memories", context), limit=10_000)
        return [shown(item.value) for item in sorted(items, key=lambda item: item.key)]

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        # The fields to embed are named here, since the store ignores `fields` in its index.
        value = {**labels, "text": text}
        # The store's own times are whole seconds, so the key gives the order.
        key = f"{time_ns()}-{uuid4().hex[:8]}"
        self.items.put(("memories", context), key, value, index=["text"])
        return key

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        found = self.items.search(("memories", context), query=query, filter=where, limit=limit)
        return [item.value["text"] for item in found]

    def erase(self, context: str) -> None:
        for item in self.items.search(("memories", context), limit=10_000):
            self.items.delete(("memories", context), item.key)

    def get_record(self, context: str, id: str) -> str | None:
        return found.value["text"] if (found := self.items.get(("memories", context), id)) else None

    def update_record(self, context: str, id: str, text: str) -> None:
        old = self.items.get(("memories", context), id)  # a put replaces the whole value
        value = {**(old.value if old else {}), "text": text}
        self.items.put(("memories", context), id, value, index=["text"])

    def delete_record(self, context: str, id: str) -> None:
        self.items.delete(("memories", context), id)

    def close(self) -> None:
        self.items.conn.close()
