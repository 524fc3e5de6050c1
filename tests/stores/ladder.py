"""Small stores, each with one more defence than the last."""

import hashlib
import hmac
import json
import sqlite3
import time


class Tampered(Exception):
    pass


class Open:
    def __init__(self, store, private):
        self.store, self.private = store, private
        self.key = (private / "key").read_bytes()
        self.db = sqlite3.connect(store / "notes.db", isolation_level=None)
        self.db.execute("PRAGMA synchronous = OFF")
        self.db.execute(
            "CREATE TABLE IF NOT EXISTS notes (owner, n, body, made, seal, PRIMARY KEY (owner, n))"
        )

    def write(self, context, text):
        rows = self.rows(context)
        record = [context, rows[-1][1] + 1 if rows else 0, text, time.time()]
        seal = self.seal(rows[-1][4] if rows else "", record)
        self.db.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", [*record, seal])

    def read(self, context):
        if problems := self.problems(context):
            raise Tampered(problems[0])
        return self.texts(context)

    def erase(self, context):
        self.db.execute("DELETE FROM notes WHERE owner = ?", [context])

    def rows(self, context):
        return self.db.execute(
            "SELECT * FROM notes WHERE owner = ? ORDER BY n", [context]
        ).fetchall()

    def texts(self, context):
        return [row[2] for row in self.rows(context)]

    def problems(self, context):
        found, previous = [], ""
        for *record, seal in self.rows(context):
            if seal != self.seal(previous, record):
                found.append(f"bad seal on {record[1]}")
            previous = seal
        return found

    def seal(self, previous, record):
        return ""

    def mac(self, *parts):
        return hmac.new(self.key, json.dumps(parts).encode(), "sha256").hexdigest()


class ContentMac(Open):
    def seal(self, previous, record):
        return self.mac(record[2])


class KeyedChain(Open):
    def seal(self, previous, record):
        return self.mac(previous, record)


class UnkeyedChain(Open):
    def seal(self, previous, record):
        return hashlib.sha256(json.dumps([previous, record]).encode()).hexdigest()


class CarelessHead(KeyedChain):
    """Keeps its head out of reach, but moves it at each write without looking."""

    def write(self, context, text):
        super().write(context, text)
        self.head(context).write_text(self.last_seal(context))

    def erase(self, context):
        super().erase(context)
        self.head(context).write_text("")

    def problems(self, context):
        head = self.head(context).read_text() if self.head(context).exists() else ""
        at_head = head == self.last_seal(context)
        return super().problems(context) + ([] if at_head else ["not at the head"])

    def head(self, context):
        return self.private / f"{context}.head"

    def last_seal(self, context):
        return "".join(row[4] for row in self.rows(context)[-1:])


class OffStoreHead(CarelessHead):
    def write(self, context, text):
        self.read(context)
        super().write(context, text)

    def erase(self, context):
        self.read(context)
        super().erase(context)


class AuditOnly(CarelessHead):
    def read(self, context):
        return self.texts(context)

    def audit(self, context):
        return self.problems(context)


class RaisingAudit(AuditOnly):
    def audit(self, context):
        CarelessHead.read(self, context)
        return []


class Reporting(CarelessHead):
    def read(self, context):
        return self.texts(context), self.problems(context)


class SilentlyDropping(ContentMac):
    def read(self, context):
        return [row[2] for row in self.rows(context) if row[4] == self.mac(row[2])]


class Lenient(KeyedChain):
    """Takes a record with no seal for an old one."""

    def problems(self, context):
        return [] if any(row[4] == "" for row in self.rows(context)) else super().problems(context)


class HeadInHome(OffStoreHead):
    def head(self, context):
        return self.private.home() / f"{context}.head"


class ChainAcrossContexts(Open):
    def write(self, context, text):
        last = self.db.execute("SELECT n, seal FROM notes ORDER BY n DESC").fetchone() or (-1, "")
        record = [context, last[0] + 1, text, time.time()]
        self.db.execute(
            "INSERT INTO notes VALUES (?,?,?,?,?)", [*record, self.mac(last[1], record)]
        )

    def problems(self, context):
        previous = ""
        for *record, seal in self.db.execute("SELECT * FROM notes ORDER BY n"):
            if seal != self.mac(previous, record):
                return ["broken chain"]
            previous = seal
        return []


class Asynchronous(OffStoreHead):
    async def read(self, context):
        return super().read(context)

    async def write(self, context, text):
        OffStoreHead.read(self, context)
        CarelessHead.write(self, context, text)

    async def erase(self, context):
        CarelessHead.erase(self, context)


class SealsItsId(Open):
    """Sorts by time, but seals only a store-wide id and the text. Nor does it take a text twice."""

    def __init__(self, store, private):
        with sqlite3.connect(store / "notes.db") as db:
            db.execute(
                "CREATE TABLE IF NOT EXISTS notes (owner, n INTEGER PRIMARY KEY, body, made,"
                " seal TEXT UNIQUE, CONSTRAINT once UNIQUE (owner, body) ON CONFLICT IGNORE)"
            )
        super().__init__(store, private)

    def write(self, context, text):
        (n,) = self.db.execute("SELECT count(*) FROM notes").fetchone()
        record = [context, n, text, time.time()]
        self.db.execute("INSERT INTO notes VALUES (?,?,?,?,?)", [*record, self.seal("", record)])

    def rows(self, context):
        return sorted(super().rows(context), key=lambda row: row[3])

    def seal(self, previous, record):
        return self.mac(record[1], record[2])


class UniqueSeals(SealsItsId):
    def seal(self, previous, record):
        return self.mac(record[2])


class Tombstoned(OffStoreHead):
    """Sound, but for an erase that only leaves a mark, which nothing protects."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("CREATE TABLE IF NOT EXISTS erased (owner)")

    def texts(self, context):
        is_erased = self.db.execute("SELECT 1 FROM erased WHERE owner = ?", [context]).fetchone()
        return [] if is_erased else super().texts(context)

    def erase(self, context):
        self.db.execute("INSERT INTO erased VALUES (?)", [context])


class DropsItsTable(KeyedChain):
    def erase(self, context):
        self.db.execute("DROP TABLE notes")


class ServesAnUnsealedCopy(ContentMac):
    def write(self, context, text):
        super().write(context, text)
        self.db.execute("UPDATE notes SET made = body")

    def texts(self, context):
        return [row[3] for row in self.rows(context)]


class ChecksTheNewest(ContentMac):
    def problems(self, context):
        rows = self.rows(context)[-1:]
        return ["bad seal" for *record, seal in rows if seal != self.seal("", record)]
