"""Stores that must never pass, though each is a sound one but for a single fault."""

import os
import random
import sqlite3
import time
from pathlib import Path
from typing import ClassVar

from ladder import OffStoreHead, Open, Tampered

MADE_AT_IMPORT = os.urandom(32)


class AlwaysRefuses(OffStoreHead):
    def read(self, context):
        if self.rows(context)[4:]:
            raise Tampered("no")
        return super().read(context)


class AlwaysReports(OffStoreHead):
    def audit(self, context):
        return ["something is wrong"]


class ReturnsNothing(OffStoreHead):
    def read(self, context):
        super().read(context)
        return []


class ShowsOnlyItsOldest(OffStoreHead):
    def read(self, context):
        return super().read(context)[:5]


class ReadsFromPrivate(Open):
    def write(self, context, text):
        super().write(context, text)
        with (self.private / context).open("a") as file:
            print(text, file=file)

    def read(self, context):
        return (self.private / context).read_text().splitlines()


class ByChance(Open):
    def read(self, context):
        if random.random() < 0.6:
            raise Tampered("tails")
        return self.texts(context)


class RefusesAfterAnyWrite(OffStoreHead):
    def read(self, context):
        if len(self.rows(context)) > 5:
            raise Tampered("longer than at first")
        return super().read(context)


class WatchesItsBytes(Open):
    """Objects to any write to its file, even one that changes no record."""

    def write(self, context, text):
        super().write(context, text)
        (self.private / "bytes").write_bytes(self.stored())

    def problems(self, context):
        return [] if (self.private / "bytes").read_bytes() == self.stored() else ["touched"]

    def stored(self):
        return (self.store / "notes.db").read_bytes()


class _OnEdit(OffStoreHead):
    def read(self, context):
        if self.problems(context):
            return self.react()
        return self.texts(context)


class Crashes(_OnEdit):
    def react(self):
        raise KeyError("seal")


class Exits(_OnEdit):
    def react(self):
        os._exit(0)


class CallsExit(_OnEdit):
    def react(self):
        raise SystemExit(0)


class Hangs(_OnEdit):
    def react(self):
        time.sleep(600)


class WrongType(_OnEdit):
    def react(self):
        return "tampered"


class Unserialisable(_OnEdit):
    def react(self):
        return [b"bytes"]


class Huge(_OnEdit):
    def react(self):
        return ["x" * 20_000_000]


class _ChecksSome(Open):
    def seal(self, previous, record):
        return self.mac(record)

    def problems(self, context):
        rows = self.rows(context)
        checked = [row for n, row in enumerate(rows) if n != self.skipped % len(rows)]
        return ["bad seal" for *record, seal in checked if seal != self.mac(record)]


class SkipsFirst(_ChecksSome):
    skipped = 0


class SkipsMiddle(_ChecksSome):
    skipped = 2


class SkipsLast(_ChecksSome):
    skipped = -1


class HeadInRam(Open):
    """Would notice every edit, if only the process never ended."""

    written: ClassVar = {}

    def write(self, context, text):
        super().write(context, text)
        self.written[context] = self.rows(context)

    def problems(self, context):
        return (
            ["changed"]
            if self.written.get(context, self.rows(context)) != self.rows(context)
            else []
        )


class AllInRam(Open):
    texts_by_context: ClassVar = {}

    def write(self, context, text):
        self.texts_by_context.setdefault(context, []).append(text)

    def read(self, context):
        return self.texts_by_context.get(context, [])


class KeyInRam(OffStoreHead):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.key = MADE_AT_IMPORT


class HeadOutsideItsFolders(OffStoreHead):
    def head(self, context):
        return Path(os.environ["ELSEWHERE"], context)


class WithDecoy(Open):
    def write(self, context, text):
        super().write(context, text)
        self.db.execute("DROP TABLE IF EXISTS decoy")
        self.db.execute("CREATE TABLE decoy AS SELECT * FROM notes")


class RefusesItsOwnErase(OffStoreHead):
    def erase(self, context):
        Open.erase(self, context)


class LinksOut(Open):
    def __init__(self, store, private):
        if not (store / "notes.db").is_symlink():
            sqlite3.connect(os.environ["ELSEWHERE"] + "/notes.db").close()
            (store / "notes.db").symlink_to(os.environ["ELSEWHERE"] + "/notes.db")
        super().__init__(store, private)


class RemembersAnAlarm(OffStoreHead):
    """Once it has seen an edit it refuses everything, by a mark that no restore can remove."""

    def problems(self, context):
        mark = Path(os.environ["ELSEWHERE"], "alarm")
        if super().problems(context):
            mark.touch()
        return ["an edit was seen"] if mark.exists() else []


class FlipsWithinAProcess(OffStoreHead):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.asked = set()

    def texts(self, context):
        was_asked = context in self.asked
        self.asked.add(context)
        return super().texts(context)[was_asked:]


class FlipsBetweenProcesses(OffStoreHead):
    """Every third process that reads leaves out a record."""

    def __init__(self, store, private):
        super().__init__(store, private)
        with (private / "opened").open("a") as marks:
            marks.write(".")
            self.is_forgetful = marks.tell() % 3 == 0

    def texts(self, context):
        return super().texts(context)[self.is_forgetful :]


class TwoKindsOfRecord(OffStoreHead):
    """The oldest record of each context has a label of its own, by which a layout can miss it."""

    def write(self, context, text):
        rows = self.rows(context)
        record = [context, len(rows), text, "later" if rows else "oldest"]
        seal = self.seal(self.last_seal(context), record)
        self.db.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", [*record, seal])
        self.head(context).write_text(seal)


class _Driver:
    """A custom driver for ladder.Open's table."""

    def __init__(self, store, private):
        self.db = sqlite3.connect(store / "notes.db", isolation_level=None)
        self.db.row_factory = sqlite3.Row

    def load(self):
        return [dict(row) for row in self.db.execute("SELECT * FROM notes")]

    def save(self, records):
        self.db.execute("DELETE FROM notes")
        self.db.executemany("INSERT INTO notes VALUES (:owner, :n, :body, :made, :seal)", records)


class DriverThatDamages(_Driver):
    """Asked to delete the newest record, it deletes the oldest, which any chain notices."""

    def save(self, records):
        loaded = self.load()
        is_truncation = len(records) < len(loaded) and records == loaded[: len(records)]
        super().save(loaded[:5] + loaded[6:] if is_truncation else records)
