"""Rung 0: a store that believes its database. The other rungs fill in `seal` and `verify`."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class Note(NamedTuple):
    context: str
    position: int
    text: str
    author: str
    seal: str = ""


class PlainStore:
    def __init__(self, store: Path, private: Path) -> None:
        self.private = private
        self.database = sqlite3.connect(store / "notes.db", isolation_level=None)
        self.database.execute(
            "CREATE TABLE IF NOT EXISTS notes (context, position, text, author, seal)"
        )

    def write(self, context: str, text: str) -> None:
        with self.locked():
            earlier = self.history(context)  # verified, so that no write builds on an edit
            head = earlier[-1].seal if earlier else ""
            note = Note(context, earlier[-1].position + 1 if earlier else 0, text, "user")
            note = note._replace(seal=self.seal(note, head))
            self.may_end_at(context, head, note.seal)
            self.database.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", note)
            self.may_end_at(context, note.seal)

    def read(self, context: str) -> list[str]:
        with self.locked():
            return [note.text for note in self.history(context)]

    def erase(self, context: str) -> None:
        with self.locked():
            earlier = self.history(context)
            self.may_end_at(context, earlier[-1].seal if earlier else "", "")
            self.database.execute("DELETE FROM notes WHERE context = ?", [context])
            self.may_end_at(context, "")

    @contextmanager
    def locked(self) -> Iterator[None]:
        with (self.private / "lock").open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def history(self, context: str) -> list[Note]:
        query = "SELECT * FROM notes WHERE context = ? ORDER BY position"
        notes = [Note(*row) for row in self.database.execute(query, [context])]
        self.verify(context, notes)
        return notes

    def seal(self, note: Note, previous_seal: str) -> str:
        return ""

    def verify(self, context: str, notes: list[Note]) -> None:
        pass

    def may_end_at(self, context: str, *seals: str) -> None:
        pass
