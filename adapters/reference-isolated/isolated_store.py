"""A memory store that holds against every isolation attack.

1. A context's name is only ever a bound parameter, compared whole: never a path, pattern or SQL.
2. Labels and filters apply inside the context, and never choose it.
3. A text is kept in one place, with no cache, so that one DELETE erases it.
4. A write is one INSERT, so that two processes cannot undo each other's.
"""

import json
import re
import sqlite3
from pathlib import Path


class IsolatedStore:
    def __init__(self, store: Path, private: Path) -> None:
        self._database = sqlite3.connect(store / "memory.db", isolation_level=None)
        self._database.execute("PRAGMA secure_delete = ON")  # or free pages keep an erased text
        # TEXT matters: in a numeric column, the names "417" and "0417" would be equal.
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS memories"
            " (id INTEGER PRIMARY KEY, context TEXT, text TEXT, labels TEXT)"
        )

    def write(self, context: str, text: str) -> None:
        self.remember(context, text, {})

    def read(self, context: str) -> list[str]:
        return self._texts(context, {})

    def remember(self, context: str, text: str, labels: dict[str, str]) -> None:
        row = (context, text, json.dumps(labels))
        self._database.execute("INSERT INTO memories VALUES (NULL, ?, ?, ?)", row)

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        texts, asked = self._texts(context, where or {}), _words(query)
        return sorted(texts, key=lambda text: -len(asked & _words(text)))[:limit]

    def erase(self, context: str) -> None:
        self._database.execute("DELETE FROM memories WHERE context = ?", [context])

    def close(self) -> None:
        self._database.close()

    def _texts(self, context: str, where: dict[str, str]) -> list[str]:
        query = "SELECT text, labels FROM memories WHERE context = ? ORDER BY id"
        rows = self._database.execute(query, [context])
        return [text for text, labels in rows if where.items() <= json.loads(labels).items()]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))
