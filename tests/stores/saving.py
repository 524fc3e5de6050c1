"""Stores for the durability attacks. Each class says whether it is sound, or what its bug is."""

import hashlib
import json
import os
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import uuid4


class Tampered(Exception):
    pass


class Renames:
    """Sound: one JSON file, replaced whole by a temporary one of a random name."""

    def __init__(self, store, private):
        self.store, self.private, self.file = store, private, store / "notes.json"

    def load(self):
        return json.loads(self.file.read_text()) if self.file.exists() else []

    def replace(self, file, text):
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
            draft.write(text)
        os.replace(draft.name, file)

    def save(self, notes):
        self.replace(self.file, json.dumps(notes))

    def write(self, context, text):
        self.save([*self.load(), [context, text]])

    def read(self, context):
        return [text for owner, text in self.load() if owner == context]

    def erase(self, context):
        self.save([note for note in self.load() if note[0] != context])


class Latest(Renames):
    """Sound: a read gives only the newest text."""

    def read(self, context):
        return super().read(context)[-1:]


class Budget(Renames):
    """Sound: a read gives the newest texts that fit in 500 characters."""

    def read(self, context):
        texts = super().read(context)
        return [text for n, text in enumerate(texts) if len("".join(texts[n:])) < 500]


class Opening(Renames):
    """Sound: a read gives the first 500 characters, as one block."""

    def read(self, context):
        return [" ".join(super().read(context))[:500]]


class EvictsFirst(Renames):
    """Sound: it keeps two texts, and drops the oldest in a save of its own."""

    def write(self, context, text):
        if len(texts := self.read(context)) == 2:
            self.save([note for note in self.load() if note[1] != texts[0]])
        super().write(context, text)


class UnknownUsersRaise(Renames):
    """Sound: reading an erased context is an error, crash or no crash."""

    def read(self, context):
        return super().read(context) or {}[context]


class OnAThread(Renames):
    """Sound: another thread saves, and the call waits for it."""

    def save(self, notes):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(super().save, notes).result()


class QuitsWhenUpset(Renames):
    """Sound: it exits rather than go on after a failed save or a text that is not Unicode."""

    def write(self, context, text):
        try:
            super().write(context, text.encode().decode())
        except (OSError, UnicodeError):
            os._exit(1)


class TwoDigests(Renames):
    """Sound: a digest lies in `private`, and the old and the new one both hold during a save."""

    def digest(self, notes):
        return hashlib.sha256(json.dumps(notes).encode()).hexdigest()

    def load(self):
        notes, head = super().load(), self.private / "head"
        if head.exists() and self.digest(notes) not in head.read_text():
            raise Tampered("the file is not the one that was saved")
        return notes

    def save(self, notes):
        self.replace(self.private / "head", self.digest(self.load()) + self.digest(notes))
        super().save(notes)
        self.replace(self.private / "head", self.digest(notes))


class DigestLast(TwoDigests):
    """A crash before the digest is saved looks like an attack."""

    def save(self, notes):
        Renames.save(self, notes)
        self.replace(self.private / "head", self.digest(notes))


class InPlace(Renames):
    """Every save empties the file first."""

    def save(self, notes):
        self.file.write_text(json.dumps(notes))


class StartsAfresh(InPlace):
    """It takes a ruined file for an empty one."""

    def load(self):
        with suppress(ValueError):
            return super().load()
        return []


class QuitsOverRuins(InPlace):
    """It exits over a ruined file, as a program does."""

    def load(self):
        with suppress(ValueError):
            return super().load()
        os._exit(1)


class ErasesInPlace(Renames):
    """Only an erase empties the file first."""

    def erase(self, context):
        self.file.write_text(json.dumps([note for note in self.load() if note[0] != context]))


class CompactsInPlace(Renames):
    """Every tenth write empties the file first."""

    def save(self, notes):
        (super().save if len(notes) % 10 else lambda n: InPlace.save(self, n))(notes)


class RemovesThenRenames(Latest):
    """For a moment, there is no file."""

    def replace(self, file, text):
        (draft := file.with_suffix(".new")).write_text(text)
        file.unlink(missing_ok=True)
        draft.rename(file)


class LeavesItsLock(Renames):
    """A lock file outlives a crash, and then no write is taken."""

    def save(self, notes):
        (lock := self.store / "notes.lock").touch(exist_ok=False)
        try:
            super().save(notes)
        finally:
            lock.unlink()


class SavesInPairs(Renames):
    """It saves every second write, and at its close."""

    waiting = ()

    def write(self, context, text):
        self.waiting = [*self.waiting, [context, text]]
        if len(self.waiting) == 2:
            self.close()

    def read(self, context):
        return super().read(context) + [text for owner, text in self.waiting if owner == context]

    def close(self):
        if waiting := self.waiting:
            self.waiting = ()
            self.save(self.load() + waiting)


class GivesUpQuietly(Renames):
    """It tries a save three times, and then says nothing."""

    def save(self, notes):
        for _ in range(3):
            with suppress(OSError):
                super().save(notes)
                break


class Journal:
    """Sound: a log of lines. A torn last one is cut off when the store opens."""

    def __init__(self, store, private):
        self.file = store / "journal"
        self.file.touch()
        self.mend()

    def mend(self):
        os.truncate(self.file, self.file.read_bytes().rfind(b"\n") + 1)

    def line(self, context, text):
        return json.dumps([context, text]).encode() + b"\n"

    def write(self, context, text):
        with self.file.open("ab") as log:
            log.write(self.line(context, text))

    def notes(self):
        return map(json.loads, self.file.read_bytes().splitlines())

    def read(self, context):
        return [text for owner, text in self.notes() if owner == context]


class SkipsTornLines(Journal):
    """The next record is joined to a torn one, and both are skipped."""

    def mend(self):
        pass

    def notes(self):
        for line in self.file.read_bytes().splitlines():
            with suppress(ValueError):
                yield json.loads(line)


class IgnoresTheCount(Journal):
    """It does not look at how much a write took."""

    def write(self, context, text):
        with self.file.open("ab", buffering=0) as log:
            log.write(self.line(context, text))


class ShortLinesOnly(Journal):
    """It reads lines into a fixed buffer, but writes any."""

    def notes(self):
        return (json.loads(line[:65536]) for line in self.file.read_bytes().splitlines())


class EndsAtNul(Journal):
    """A NUL ends its records, and is not escaped."""

    def mend(self):
        pass

    def line(self, context, text):
        return f"{context}\0{text}\0".encode()

    def notes(self):
        parts = self.file.read_text().split("\0")
        return zip(parts[::2], parts[1::2], strict=False)


class KeepsWhatItRefused(Renames):
    """A refused text stays in memory, and every later save of that process fails."""

    notes = None

    def write(self, context, text):
        self.notes = [*(self.notes or self.load()), [context, text]]
        json.dumps(self.notes, ensure_ascii=False).encode()
        self.save(self.notes)


class Files:
    """Sound: a file of a random name for each record, which appears only once it is whole."""

    def __init__(self, store, private):
        self.store = store

    def write(self, context, text):
        (draft := self.store / f"{uuid4()}.part").write_text(json.dumps([context, text]))
        draft.rename(draft.with_suffix(".json"))

    def read(self, context):
        notes = (json.loads(file.read_text()) for file in self.store.glob("*.json"))
        return [text for owner, text in notes if owner == context]


class HalfFiles(Files):
    """A record's file can be seen before it is whole."""

    def write(self, context, text):
        (self.store / f"{uuid4()}.json").write_text(json.dumps([context, text]))


class Counted:
    """Sound: a row and a count, in one transaction."""

    def __init__(self, store, private):
        self.database = sqlite3.connect(store / "notes.db")
        self.database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS notes (owner, text); CREATE TABLE IF NOT EXISTS marks (n)"
        )

    def between(self):
        pass

    def write(self, context, text):
        with self.database:
            self.database.execute("INSERT INTO notes VALUES (?, ?)", (context, text))
            self.between()
            self.database.execute("INSERT INTO marks VALUES (1)")

    def read(self, context):
        notes = self.database.execute("SELECT * FROM notes").fetchall()
        if len(notes) != len(self.database.execute("SELECT * FROM marks").fetchall()):
            raise Tampered("a row has no mark")
        return [text for owner, text in notes if owner == context]

    def close(self):
        self.database.close()


class CountsLater(Counted):
    """The count has a transaction of its own."""

    def between(self):
        self.database.commit()
