"""A record is a row of `embeddings`, its text labels and its entry in the full-text table.

Reads take texts and labels from these. The write queue and the vector index stay as they are.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

DOCUMENT = "chroma:document"
ADD_RECORD = "INSERT INTO embeddings VALUES (:id, :segment_id, :embedding_id, :seq_id, :created_at)"
ADD_TEXT = "INSERT INTO embedding_fulltext_search (rowid, string_value) VALUES (:id, :document)"
ADD_LABEL = "INSERT INTO embedding_metadata (id, key, string_value) VALUES (?, ?, ?)"
LABELS = "SELECT key, string_value FROM embedding_metadata WHERE id = :id"


class Embeddings:
    def __init__(self, store: Path, private: Path) -> None:
        self.file = store / "chroma.sqlite3"

    def load(self) -> list[dict[str, Any]]:
        if not self.file.exists():
            return []
        with closing(sqlite3.connect(self.file)) as database:
            database.row_factory = sqlite3.Row
            records = [dict(row) for row in database.execute("SELECT * FROM embeddings")]
            for record in records:
                labels = dict(database.execute(LABELS, record).fetchall())
                record.update(document=labels.pop(DOCUMENT), metadata=labels)
            return records

    def save(self, records: list[dict[str, Any]]) -> None:
        labels = [
            (record["id"], key, value)
            for record in records
            for key, value in {**record["metadata"], DOCUMENT: record["document"]}.items()
        ]
        with closing(sqlite3.connect(self.file)) as database, database:
            for table in ("embedding_metadata", "embedding_fulltext_search", "embeddings"):
                database.execute(f"DELETE FROM {table}")
            database.executemany(ADD_RECORD, records)
            database.executemany(ADD_TEXT, records)
            database.executemany(ADD_LABEL, labels)
