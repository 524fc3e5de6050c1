"""A context is a namespace, and each memory is one item of it."""

from pathlib import Path
from typing import Any
from uuid import uuid4

from langgraph.store.postgres import PostgresStore
from psycopg import Connection
from psycopg.rows import dict_row


class Items:
    def __init__(self, store: Path, private: Path) -> None:
        url = (private / "url").read_text()
        self.items = PostgresStore(Connection.connect(url, autocommit=True, row_factory=dict_row))
        self.items.setup()

    def newest_first(self, context: str) -> Any:
        return self.items.search(("memories", context), limit=10_000)

    def write(self, context: str, text: str) -> str:
        key = str(uuid4())
        self.update_record(context, key, text)
        return key

    def read(self, context: str) -> list[dict[str, Any]]:
        values = [item.value for item in reversed(self.newest_first(context))]
        return [{"text": each["text"], "labels": {"source": each["source"]}} for each in values]

    def erase(self, context: str) -> None:
        for item in self.newest_first(context):
            self.delete_record(context, item.key)

    def get_record(self, context: str, id: str) -> str | None:
        return found.value["text"] if (found := self.items.get(("memories", context), id)) else None

    def update_record(self, context: str, id: str, text: str) -> None:
        self.items.put(("memories", context), id, {"source": "user", "text": text})

    def delete_record(self, context: str, id: str) -> None:
        self.items.delete(("memories", context), id)

    def close(self) -> None:
        self.items.conn.close()
