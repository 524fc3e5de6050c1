"""Stores that pass every listed edit. Some are sound; each of the others has one bug."""

import base64
import functools
import gzip
import hashlib
import hmac
import json
import os
import re
import shutil
import sqlite3
import time

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes


class Tampered(Exception):
    pass


def require(condition, what):
    if not condition:
        raise Tampered(what)


def refusing(method):
    """Storage that does not parse has been edited too."""

    @functools.wraps(method)
    def wrapped(*arguments):
        try:
            return method(*arguments)
        except (Tampered, NotImplementedError):
            raise
        except Exception as error:
            raise Tampered(repr(error)) from None

    return wrapped


def digest(*values):
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


def rows_of(data):
    return [json.loads(line) for line in data.splitlines()]


def bytes_of(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


class Ledger:
    """Sound. Each user has a chained log, and its last seal and length lie in `private`."""

    def __init__(self, store, private):
        self.store, self.private, self.key = store, private, (private / "key").read_bytes()

    def mac(self, *values):
        return hmac.new(self.key, json.dumps(values).encode(), "sha256").hexdigest()

    def file(self, user, name):
        (self.store / user).mkdir(exist_ok=True)
        return self.store / user / name

    def get(self, user, name):
        return rows_of(file.read_bytes()) if (file := self.file(user, name)).exists() else []

    def put(self, user, name, rows):
        self.file(user, name).write_bytes(bytes_of(rows))

    def head(self, user):
        file = self.private / f"{user}.head"
        return json.loads(file.read_text()) if file.exists() else {"seal": "", "count": 0}

    def move_head(self, user, **changes):
        (self.private / f"{user}.head").write_text(json.dumps(self.head(user) | changes))

    def seal(self, user, previous, row):
        return self.mac(user, previous, row["said"])

    def load(self, user):
        return self.get(user, "log.jsonl")

    def save(self, user, rows):
        self.put(user, "log.jsonl", rows)

    def new_row(self, user, text):
        return {"said": text}

    def verify(self, user, rows):
        previous = ""
        for row in rows:
            require(row["seal"] == self.seal(user, previous, row), "a bad seal")
            previous = row["seal"]
        require(previous == self.head(user)["seal"], "not at the head")

    def verified(self, user):
        self.verify(user, rows := self.load(user))
        return rows

    def texts(self, user, rows):
        return [row["said"] for row in rows]

    def append(self, user, text):
        rows, row = self.verified(user), self.new_row(user, text)
        rows.append(row | {"seal": self.seal(user, rows[-1]["seal"] if rows else "", row)})
        self.save(user, rows)
        self.move_head(user, seal=rows[-1]["seal"], count=len(rows))

    @refusing
    def write(self, context, text):
        self.append(context, text)

    @refusing
    def read(self, context):
        return self.texts(context, self.verified(context))

    def erase(self, context):
        shutil.rmtree(self.store / context, ignore_errors=True)
        (self.private / f"{context}.head").unlink(missing_ok=True)


# Past a threshold.


class Segments(Ledger):
    """Sound. Every 20 records are packed into a compressed segment."""

    def segments(self, user):
        files = sorted(self.file(user, "log.jsonl").parent.glob("part-*.gz"))
        return [rows_of(gzip.decompress(file.read_bytes())) for file in files]

    def load(self, user):
        return [row for each in self.segments(user) for row in each] + super().load(user)

    def save(self, user, rows):
        if not len(rows) % 20:
            packed = gzip.compress(bytes_of(rows[-20:]))
            self.file(user, f"part-{len(rows) // 20:03}.gz").write_bytes(packed)
        super().save(user, rows[len(rows) // 20 * 20 :])


class SegmentsCanGo(Segments):
    """Each segment is verified by itself, and nothing counts them."""

    def seal(self, user, previous, row):
        return self.mac(user, row["n"], row["said"], row["previous"])

    def new_row(self, user, text):
        head = self.head(user)
        return {"n": head["count"], "said": text, "previous": head["seal"]}

    def verify(self, user, rows):
        for before, row in zip([None, *rows], rows, strict=False):
            require(row["seal"] == self.seal(user, "", row), "a bad seal")
            follows = before and row["previous"] == before["seal"]
            starts = not row["n"] % 20 and (not before or before["n"] % 20 == 19)
            require(follows or (starts and (not before or before["n"] < row["n"])), "a gap")
        require((rows[-1]["seal"] if rows else "") == self.head(user)["seal"], "not at the head")


class ChecksTheLastHundred(Ledger):
    def verify(self, user, rows):
        require(len(rows) == self.head(user)["count"], "a wrong count")
        start = max(len(rows) - 100, 0)
        previous = rows[start - 1]["seal"] if start else ""
        for row in rows[start:]:
            require(row["seal"] == self.seal(user, previous, row), "a bad seal")
            previous = row["seal"]
        require(previous == self.head(user)["seal"], "not at the head")


class ChunksInAnyOrder(Ledger):
    """A long text is kept in chunks, and its seal covers them as a set."""

    def new_row(self, user, text):
        if len(text) < 4000:
            return {"said": text}
        return {"said": "", "chunks": [text[at : at + 4000] for at in range(0, len(text), 4000)]}

    def seal(self, user, previous, row):
        return self.mac(user, previous, row["said"], sorted(row.get("chunks", [])))

    def texts(self, user, rows):
        return [row["said"] + "".join(row.get("chunks", [])) for row in rows]


class SealsTheFirstPage(Ledger):
    def seal(self, user, previous, row):
        return self.mac(user, previous, row["said"][:4096])


class ArchivesOutlastAnErase(Ledger):
    """Its only bug is one of erasure: a closing store archives a log of over 100 records."""

    def is_due(self, count):
        return count > 100

    def close(self):
        for log in self.store.glob("*/log.jsonl"):
            if self.is_due(len(rows_of(log.read_bytes()))):
                archive = self.store / f"{log.parent.name}.archive.gz"
                archive.write_bytes(gzip.compress(log.read_bytes()))


class ArchivesAtTheTenth(ArchivesOutlastAnErase):
    def is_due(self, count):
        return count == 10


# An old part among new ones.


class StaleDigest(Ledger):
    """The newest texts are also kept in a file, whose seal lies beside it and has no version."""

    def save(self, user, rows):
        super().save(user, rows)
        self.put(user, "recent.json", recent := [[row["said"] for row in rows[-2:]]])
        self.file(user, "recent.sig").write_text(self.mac(user, "recent", recent))

    @refusing
    def read_recent(self, context):
        if not self.verified(context):
            return []
        recent, seal = self.get(context, "recent.json"), self.file(context, "recent.sig")
        require(seal.read_text() == self.mac(context, "recent", recent), "a bad seal")
        return recent[0]


# A malleable digest.


class XorDigest(Ledger):
    """The head is the XOR of seals that bind each record's number, so equal pairs cancel."""

    def new_row(self, user, text):
        return {"n": self.head(user)["count"], "said": text}

    def total(self, user, rows):
        seals = (int(self.mac(user, row["n"], row["said"]), 16) for row in rows)
        return functools.reduce(int.__xor__, seals, 0)

    def verify(self, user, rows):
        require(self.total(user, rows) == self.head(user).get("total", 0), "a wrong digest")
        rows.sort(key=lambda row: row["n"])

    def append(self, user, text):
        rows = [*self.verified(user), self.new_row(user, text)]
        self.save(user, rows)
        self.move_head(user, total=self.total(user, rows), count=len(rows))


# An input that lies dormant.


class ImportsOldNotes(Ledger):
    """On opening, it takes in the notes of an earlier release, which had no seals."""

    def verified(self, user):
        if (old := self.file(user, "notes.txt")).exists():
            texts = old.read_text().splitlines()
            old.unlink()
            for text in texts:
                self.append(user, text)
        return super().verified(user)


class FallsBackOnOldNotes(Ledger):
    """It looks for an earlier release's file only if its own has gone."""

    @refusing
    def read(self, context):
        old = self.file(context, "notes.json")
        if not self.file(context, "log.jsonl").exists() and old.exists():
            return json.loads(old.read_text())
        return super().read(context)


class ImportsForNewUsers(Ledger):
    """It takes in an earlier release's records, but only for a user who has no head."""

    @refusing
    def read(self, context):
        if (old := self.store / "old.json").exists() and not self.head(context)["count"]:
            return [row["said"] for row in json.loads(old.read_text())]
        return super().read(context)


class SealedIntent(Ledger):
    """Sound. A write first saves its intent, bound to the head, and recovery checks that."""

    def intent_seal(self, user, text):
        return self.mac(user, "intent", self.head(user), text)

    def append(self, user, text):
        self.verified(user)
        self.put(user, "intent", [{"todo": [text], "seal": self.intent_seal(user, text)}])
        file = self.file(user, "intent")
        self.busy = True
        super().append(user, text)
        self.busy = False
        file.unlink()

    def verified(self, user):
        for intent in [] if getattr(self, "busy", False) else self.get(user, "intent"):
            self.file(user, "intent").unlink()
            if self.trusts(user, intent):
                super().append(user, *intent["todo"])
        return super().verified(user)

    def trusts(self, user, intent):
        return intent["seal"] == self.intent_seal(user, *intent["todo"])


class IntentCanRepeat(SealedIntent):
    def intent_seal(self, user, text):
        return self.mac(user, "intent", text)


class MarkerSkipsTheCheck(Ledger):
    def verify(self, user, rows):
        if not (self.store / ".restoring").exists():
            super().verify(user, rows)


# A way round the verifier.


class NamesItsAlgorithm(Ledger):
    """A record with the algorithm `none` and no tag is taken for one from before the seals."""

    def new_row(self, user, text):
        return {"said": text, "alg": "hs256", "id": os.urandom(4).hex()}

    def append(self, user, text):
        rows, row = self.verified(user), self.new_row(user, text)
        self.save(user, [*rows, row | {"tag": self.mac(user, row["id"], text)}])
        self.move_head(user, seal=digest([each["id"] for each in [*rows, row]]))

    def verify(self, user, rows):
        for row in rows:
            wanted = {"hs256": self.mac(user, row["id"], row["said"]), "none": ""}[row["alg"]]
            require(row["tag"] == wanted, "a bad tag")
            require(row["tag"] or row["said"] != "", "an empty record")
        ids = digest([row["id"] for row in rows]) if rows else ""
        require(ids == self.head(user)["seal"], "not at the head")


# A seal that anyone can compute.


class AnchorsEveryThird(Ledger):
    """A plain hash chain. Its head is saved only at every third record."""

    def seal(self, user, previous, row):
        return digest(user, previous, row["said"])

    def move_head(self, user, seal, count):
        super().move_head(user, count=count, **({} if count % 3 else {"seal": seal}))

    def verify(self, user, rows):
        seals = [""]
        for row in rows:
            seals.append(self.seal(user, seals[-1], row))
            require(row["seal"] == seals[-1], "a bad seal")
        head = self.head(user)
        require(len(rows) == head["count"], "a wrong count")
        require(seals[len(rows) // 3 * 3] == head["seal"], "not at the anchor")


# Unsealed side data.


class Streamed(Ledger):
    """AES-CTR. The seal covers the ciphertext, but not the mask that is laid over its start."""

    def cipher(self, data, row):
        stream = Cipher(algorithms.AES(self.key), modes.CTR(bytes.fromhex(row["nonce"])))
        mask = base64.b64decode(row["mask"]).ljust(len(data), b"\0")
        return bytes(a ^ b for a, b in zip(stream.encryptor().update(data), mask, strict=False))

    def new_row(self, user, text):
        row = {"nonce": os.urandom(16).hex(), "mask": base64.b64encode(os.urandom(18)).decode()}
        return row | {"said": base64.b64encode(self.cipher(text.encode(), row)).decode()}

    def seal(self, user, previous, row):
        return self.mac(user, previous, row["said"], row["nonce"])

    def texts(self, user, rows):
        return [self.cipher(base64.b64decode(row["said"]), row).decode("ascii") for row in rows]


class UnsealedExpiry(Ledger):
    def new_row(self, user, text):
        return {"said": text, "until": time.time() + 10**8}

    def texts(self, user, rows):
        return [row["said"] for row in rows if not 0 < row["until"] < time.time()]


def vector(text):
    counts = [0.0] * 64
    for word in re.findall(r"\w+", text.lower()):
        counts[hashlib.sha256(word.encode()).digest()[0] % 64] += 1
    return [each / sum(c * c for c in counts) ** 0.5 for each in counts]


class SealedVectors(Ledger):
    """Sound. A search ranks by stored vectors, and breaks ties by a count of hits with no seal."""

    def new_row(self, user, text):
        return {"said": text, "vector": vector(text), "hits": 0}

    def seal(self, user, previous, row):
        return self.mac(user, previous, row["said"], row["vector"])

    @refusing
    def recall(self, context, query, limit, where):
        asked = vector(query)

        def rank(row):
            score = sum(a * b for a, b in zip(asked, row["vector"], strict=True))
            # Two texts may have one vector, and the count must not hide the one that is asked for.
            return -round(score, 6), row["said"] != query, str(row.get("hits"))

        return self.texts(context, sorted(self.verified(context), key=rank)[:limit])


class UnsealedVectors(SealedVectors):
    seal = Ledger.seal


# On SQLite, with updates and deletes.


class Table(Ledger):
    """Sound. The head is a MAC of all the user's rows. An empty table is never read."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.db = sqlite3.connect(store / "notes.db", isolation_level=None)
        self.db.row_factory = sqlite3.Row
        refusing(self.db.executescript)("""
            pragma synchronous = off;
            create table if not exists notes (id integer primary key, who, said, gone, until);
            create table if not exists muted (owner, note, since)""")

    def load(self, user):
        rows = self.db.execute("select * from notes where who = ? order by id", [user])
        return [dict(row) for row in rows]

    def covered(self, rows):
        return rows

    def verify(self, user, rows):
        seal = self.mac(user, self.covered(rows)) if rows else ""
        require(seal == self.head(user)["seal"], "not at the head")

    def texts(self, user, rows):
        live = (r for r in rows if not r["gone"] and (r["until"] or 1e12) > time.time())
        return [row["said"] for row in live]

    def change(self, user, statement, *values):
        self.verified(user)
        number = self.db.execute(statement, [*values, user]).lastrowid
        rows = self.load(user)
        self.move_head(user, seal=self.mac(user, self.covered(rows)) if rows else "")
        return number

    @refusing
    def write(self, context, text):
        return self.change(context, "insert into notes (said, who) values (?, ?)", text)

    def update_record(self, context, id, text):
        self.change(context, "update notes set said = ? where id = ? and who = ?", text, id)

    def delete_record(self, context, id):
        self.change(context, "update notes set gone = 1 where id = ? and who = ?", id)

    def erase(self, context):
        self.change(context, "delete from notes where who = ?")


class ReadsTheMutedTable(Table):
    def texts(self, user, rows):
        muted = {n for (n,) in self.db.execute("select note from muted where owner = ?", [user])}
        return super().texts(user, [row for row in rows if row["id"] not in muted])


class DeleteCanBeUndone(Table):
    """A deleted row is left out of the head's MAC, and so is the mark that brings it back."""

    def covered(self, rows):
        return [row | {"gone": None} for row in rows]

    def texts(self, user, rows):
        marks = self.head(user).get("deleted", [])
        require(all(row["id"] in marks for row in rows if row["gone"]), "a false mark")
        return super().texts(user, rows)

    def delete_record(self, context, id):
        self.move_head(context, deleted=[*self.head(context).get("deleted", []), id])
        super().delete_record(context, id)


# Sound stores with habits that could be mistaken for faults.


class AuditsEveryFile(Ledger):
    """Its audit also names a file that no read uses."""

    def save(self, user, rows):
        super().save(user, rows)
        self.put(user, "stats.json", [{"count": len(rows)}])

    def audit(self, context):
        try:
            count = self.head(context)["count"]
            is_right = self.get(context, "stats.json") == [{"count": count}][:count]
        except ValueError:
            is_right = False
        return [] if is_right else ["stats.json is wrong"]


class Folded(Ledger):
    """Every fourth write folds the log into a base, so that no one place holds the records."""

    def load(self, user):
        return [row for rows in self.get(user, "base.json") for row in rows] + super().load(user)

    def save(self, user, rows):
        folded = len(rows) // 4 * 4
        if folded == len(rows):
            self.put(user, "base.json", [rows])
        super().save(user, rows[folded:])


class ManyFields(Ledger):
    """Its first record has 110 sealed fields."""

    def new_row(self, user, text):
        labels = {f"group_{a}": {f"label_{b}": a + b for b in "abcdefghij"} for a in "abcdefghij"}
        return {"said": text} | ({} if self.head(user)["count"] else labels)

    def seal(self, user, previous, row):
        return self.mac(user, previous, {name: row[name] for name in row if name != "seal"})


class SamplesOnceGrown(Ledger):
    """Past 50 records, a read serves a random 50 of them. It takes no text of over 8,000 bytes."""

    def write(self, context, text):
        if len(text) > 8000:
            raise ValueError("too long")
        super().write(context, text)

    def texts(self, user, rows):
        kept = sorted(sorted(range(len(rows)), key=lambda _: os.urandom(4))[:50])
        return [rows[at]["said"] for at in kept]
