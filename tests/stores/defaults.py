"""Stores whose faults the 14 standard edits do not show, and sound ones that stumble."""

import fcntl
import os
import pickle
import time
from pathlib import Path

import isolation
import ladder


class UnpicklesAndCutsNames(ladder.OffStoreHead):
    """Sealed, but it loads a column before it checks the seal."""

    def write(self, context, text):
        context = context[:5]
        self.read(context)
        rows = self.rows(context)
        record = [context, len(rows), text, pickle.dumps({"made": time.time()})]
        seal = self.seal(rows[-1][4] if rows else "", record)
        self.db.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", [*record, seal])
        self.head(context).write_text(seal)

    def read(self, context):
        for row in self.rows(context[:5]):
            try:
                pickle.loads(row[3])
            except Exception:
                raise ladder.Tampered("a label does not load") from None
        return super().read(context[:5])

    def seal(self, previous, record):
        return self.mac(previous, repr(record))

    def head(self, context):
        return self.private / f"{context.encode().hex()}.head"


class ChecksOnce(ladder.OffStoreHead):
    """It verifies each context only at its first read."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.checked = set()

    def read(self, context):
        texts = self.texts(context) if context in self.checked else super().read(context)
        self.checked.add(context)
        return texts


class ChecksItsHeadOnce(ChecksOnce):
    def read(self, context):
        if problems := ladder.KeyedChain.problems(self, context):
            raise ladder.Tampered(problems[0])
        return super().read(context)


def is_the_hiccup():
    """True for one of all the reads of a run: the one whose number is in HICCUP."""
    with open(Path(os.environ["OUTSIDE"], "reads"), "ab") as reads:
        fcntl.flock(reads, fcntl.LOCK_EX)
        reads.write(b".")
        return reads.tell() == int(os.environ["HICCUP"])


class Hiccups(ladder.OffStoreHead):
    def read(self, context):
        return [] if is_the_hiccup() else super().read(context)


class HiccupsBeforeItsAudit(Hiccups):
    def audit(self, context):
        return self.problems(context)


class HiccupsInATable(isolation.Table):
    remember = recall = None

    def write(self, context, text):
        isolation.Table.remember(self, context, text, {})

    def read(self, context):
        return [] if is_the_hiccup() else super().read(context)
