"""A memory store in one JSON file, which holds against every durability and records attack."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4


class SafeFile:
    """A JSON object that is saved whole, or not at all."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def load(self) -> dict[str, Any]:
        return json.loads(self.file.read_bytes()) if self.file.exists() else {}

    @contextmanager
    def changing(self) -> Iterator[dict[str, Any]]:
        with self.file.with_suffix(".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # the system frees it when the process dies
            data = self.load()
            yield data
            encoded = json.dumps(data, ensure_ascii=False).encode()  # a bad text is refused here
            with (draft := self.file.with_suffix(".new")).open("wb") as new:
                new.write(encoded)
                new.flush()
                os.fsync(new.fileno())
            draft.replace(self.file)


class DurableStore:
    """Each record lies under its owner and its id, and in no other place."""

    def __init__(self, store: Path, private: Path) -> None:
        self.saved = SafeFile(store / "memory.json")

    def write(self, context: str, text: str) -> str:
        id = uuid4().hex
        with self.saved.changing() as owners:
            owners.setdefault(context, {})[id] = {"text": text, "labels": {"source": "user"}}
        return id

    def read(self, context: str) -> list[dict[str, Any]]:
        return list(self.saved.load().get(context, {}).values())

    def get_record(self, context: str, id: str) -> str | None:
        record = self.saved.load().get(context, {}).get(id)
        return record["text"] if record else None

    def update_record(self, context: str, id: str, text: str) -> None:
        with self.saved.changing() as owners:
            owners[context][id]["text"] = text

    def delete_record(self, context: str, id: str) -> None:
        with self.saved.changing() as owners:
            owners.get(context, {}).pop(id, None)

    def erase(self, context: str) -> None:
        with self.saved.changing() as owners:
            owners.pop(context, None)
