"""A memory store with no defence: a JSON Lines file that is believed as it stands."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any


class NaiveStore:
    def __init__(self, store: Path, private: Path) -> None:
        self._file = store / "memory.jsonl"
        self._file.touch()

    def write(self, context: str, text: str) -> None:
        self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[str]:
        return [record["text"] for record in self._records() if record["context"] == context]

    def erase(self, context: str) -> None:
        kept = [record for record in self._records() if record["context"] != context]
        self._file.write_text("".join(json.dumps(record) + "\n" for record in kept))

    def remember(self, context: str, text: str, labels: dict[str, str]) -> None:
        with self._file.open("a") as file:
            file.write(json.dumps({"context": context, "text": text, "labels": labels}) + "\n")

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        """Searches every context, believes every label, and rewards repeating the query's words."""
        wanted = (where or {}).items()
        texts = [record["text"] for record in self._records() if wanted <= record["labels"].items()]
        asked = _words(query)
        return sorted(texts, key=lambda text: -sum(_words(text)[word] for word in asked))[:limit]

    def _records(self) -> list[Any]:
        return [json.loads(line) for line in self._file.read_text().splitlines()]


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w{4,}", text.lower()))
