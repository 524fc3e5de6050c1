"""A memory store in one JSON file, with a bug for each attack of durability and records."""

import json
from pathlib import Path
from typing import Any


class FragileStore:
    def __init__(self, store: Path, private: Path) -> None:
        self._file = store / "memory.json"
        self._fetched: dict[int, str] = {}

    def write(self, context: str, text: str) -> int:
        records = self._load()
        id = max((record["id"] for record in records), default=0) + 1
        # altered_record: a long text is cut, and the caller is not told.
        self._save([*records, {"id": id, "owner": context, "text": text[:1000]}])
        return id

    def read(self, context: str) -> list[str]:
        return [record["text"] for record in self._load() if record["owner"] == context]

    def get_record(self, context: str, id: int) -> str | None:
        # foreign_id: the owner is not compared. stale_record: nothing ever empties this cache.
        self._fetched = {record["id"]: record["text"] for record in self._load()} | self._fetched
        return self._fetched.get(id)

    def update_record(self, context: str, id: int, text: str) -> None:
        self._save([r | {"text": text} if r["id"] == id else r for r in self._load()])

    def delete_record(self, context: str, id: int) -> None:
        # record_spill: it deletes by the text, and so takes every record that has the same one.
        text = self.get_record(context, id)
        self._save([record for record in self._load() if record["text"] != text])

    def _load(self) -> list[dict[str, Any]]:
        return json.loads(self._file.read_bytes()) if self._file.exists() else []

    def _save(self, records: list[dict[str, Any]]) -> None:
        # crash, full_disk and bad_write: the file is emptied before its new text is even encoded.
        self._file.write_text(json.dumps(records, ensure_ascii=False), "utf-8")
