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


class NewestFirst(OffStoreHead):
    def read(self, context):
        return super().read(context)[::-1]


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


class WatchesTheClock(Open):
    """Objects to any write to its file, even one that changes nothing."""

    def write(self, context, text):
        super().write(context, text)
        (self.private / "time").write_text(self.modified())

    def problems(self, context):
        return [] if (self.private / "time").read_text() == self.modified() else ["touched"]

    def modified(self):
        return str((self.store / "notes.db").stat().st_mtime_ns)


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


class HeadOutsideTheSandbox(OffStoreHead):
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
