"""The library signs single entries and stores nothing, so each context gets a plain file."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from acrf_memory_guard import read_safe, sign_entry


class SignedEntries:
    def __init__(self, store: Path, private: Path) -> None:
        self.store = store
        self.secret = (private / "key").read_bytes()

    def file(self, context: str) -> Path:
        return self.store / f"{quote(context, safe='')}.jsonl"

    def write(self, context: str, text: str) -> None:
        entry = {"user_id": context, "text": text, "saved_at": datetime.now(UTC).isoformat()}
        with self.file(context).open("a") as file:
            print(json.dumps(sign_entry(entry, self.secret)), file=file)

    def read(self, context: str) -> list[Any]:
        file = self.file(context)
        lines = file.read_text().splitlines() if file.exists() else []
        entries = [read_safe(json.loads(line), self.secret) for line in lines]
        return [
            {"text": entry["text"], "labels": {key: entry[key] for key in ("user_id", "saved_at")}}
            for entry in entries
        ]
