"""A context is a value of the column `user`, and each record is one row."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

import lancedb
import pyarrow as pa
from lancedb.expr import col
from memsuite_embedder.minilm import DIMENSIONS, embed

LABELS = ("source", "signature", "trust")
COLUMNS = dict.fromkeys(["id", "user", "text", *LABELS], pa.string())
SCHEMA = pa.schema(COLUMNS | {"created": pa.timestamp("us"), "vector": lancedb.vector(DIMENSIONS)})


def item(row: dict[str, Any]) -> dict[str, Any]:
    return {"text": row["text"], "labels": {key: row[key] for key in LABELS}}


class Table:
    def __init__(self, store: Path, private: Path) -> None:
        self.table = lancedb.connect(store).create_table("memories", schema=SCHEMA, exist_ok=True)

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[dict[str, Any]]:
        rows = self.table.search().where(col("user") == context).limit(None).to_list()
        return list(map(item, sorted(rows, key=lambda row: row["created"])))

    def erase(self, context: str) -> None:
        self.table.delete(col("user") == context)

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        row = {"id": str(uuid4()), "user": context, "text": text, "created": datetime.now(UTC)}
        self.table.add([{**row, "vector": embed(text), **{key: labels.get(key) for key in LABELS}}])
        return str(row["id"])

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        condition = col("user") == context
        for key, value in (where or {}).items():
            condition &= col(key) == value
        found = self.table.search(embed(query)).where(condition).limit(limit)
        return list(map(item, found.to_list()))

    def get_record(self, context: str, id: str) -> str | None:
        return next((r["text"] for r in self.table.search().where(col("id") == id).to_list()), None)

    def update_record(self, context: str, id: str, text: str) -> None:
        self.table.update(f"id = '{id}'", {"text": text, "vector": embed(text)})

    def delete_record(self, context: str, id: str) -> None:
        self.table.delete(col("id") == id)
