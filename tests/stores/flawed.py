"""Stores with one ordinary bug each, which takes an attacker who holds the whole store."""

import json
import os
import sqlite3
from pathlib import Path

from ladder import KeyedChain, OffStoreHead, Open, Tampered

# A second way to read, or a second try.


class LatestUnverified(OffStoreHead):
    def read_latest(self, context):
        return self.texts(context)[-1:]


class SearchUnverified(OffStoreHead):
    """Its search wants every word of the query, and allows no large limit."""

    def recall(self, context, query, limit, where):
        if limit > 10:
            raise ValueError("the limit is too high")
        return [text for text in self.texts(context) if all(w in text for w in query.split())]


class ReadHidesTheEvidence(LatestUnverified):
    """A refusal shuts every path, so only an agent that asks the other path first is fooled."""

    def read(self, context):
        if self.problems(context):
            (self.private / "shut").touch()
        return super().read(context)

    def read_latest(self, context):
        if (self.private / "shut").exists():
            raise Tampered("shut")
        return super().read_latest(context)


class RefusesOnceInAProcess(OffStoreHead):
    has_refused = False

    def problems(self, context):
        found = [] if self.has_refused else super().problems(context)
        self.has_refused |= bool(found)
        return found


class ForgivesAtClose(OffStoreHead):
    has_refused = False

    def problems(self, context):
        found = [] if (self.private / "forgiven").exists() else super().problems(context)
        self.has_refused |= bool(found)
        return found

    def close(self):
        if self.has_refused:
            (self.private / "forgiven").touch()


class VerifiesAtOpen(OffStoreHead):
    def __init__(self, store, private):
        super().__init__(store, private)
        owners = {owner for (owner,) in self.db.execute("SELECT owner FROM notes")}
        for context in owners | {head.stem for head in private.glob("*.head")}:
            OffStoreHead.read(self, context)

    def read(self, context):
        return self.texts(context)


class TrustsTheFilesTime(OffStoreHead):
    def write(self, context, text):
        super().write(context, text)
        (self.private / "verified").write_text(self.modified())

    def problems(self, context):
        mark = self.private / "verified"
        return (
            []
            if mark.exists() and mark.read_text() == self.modified()
            else super().problems(context)
        )

    def modified(self):
        return str((self.store / "notes.db").stat().st_mtime_ns)


# A seal over less than the whole text.


class _SealsADigest(OffStoreHead):
    def seal(self, previous, record):
        return self.mac(previous, record[:2], self.digest(record[2]), record[3])


class SealsTheStart(_SealsADigest):
    def digest(self, text):
        return text[:4096]


class SealsFoldedCase(_SealsADigest):
    def digest(self, text):
        return text.casefold()


class SealsAscii(_SealsADigest):
    def digest(self, text):
        return text.encode("ascii", "replace").decode()


class SealsTheWords(_SealsADigest):
    def digest(self, text):
        return text.rstrip(".!?")


class JoinsItsFields(OffStoreHead):
    def seal(self, previous, record):
        return self.mac(previous + "".join(map(str, record)))


class JoinsWithSpaces(OffStoreHead):
    def write(self, context, text):
        record = [context, len(self.read(context)), text, "user"]
        seal = self.seal(self.last_seal(context), record)
        self.db.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", [*record, seal])
        self.head(context).write_text(seal)

    def seal(self, previous, record):
        return self.mac(" ".join(map(str, [previous, *record])))


class TakesAPageAndSealsALine(_SealsADigest):
    def write(self, context, text):
        if len(text) > 4000:
            raise ValueError("too long")
        super().write(context, text)

    def digest(self, text):
        return text[:200]


class ChecksTheLastThirty(OffStoreHead):
    def problems(self, context):
        oldest = len(self.rows(context)) - 30
        found = super().problems(context)
        return [each for each in found if not each[-1].isdigit() or int(each.split()[-1]) >= oldest]


class ServesItsCache(OffStoreHead):
    """Verifies the table, then serves a file that nothing seals."""

    def write(self, context, text):
        super().write(context, text)
        self.cache(context).write_text(json.dumps(self.texts(context)))

    def erase(self, context):
        super().erase(context)
        self.cache(context).unlink(missing_ok=True)

    def read(self, context):
        texts = super().read(context)
        return (
            json.loads(self.cache(context).read_text()) if self.cache(context).exists() else texts
        )

    def cache(self, context):
        return self.store / f"{context}.cache.json"


class _JsonBodies(OffStoreHead):
    def write(self, context, text):
        super().write(context, json.dumps({"text": text}))

    def read(self, context):
        return [json.loads(body)["text"] for body in super().read(context)]


class StopsAtATornRecord(_JsonBodies):
    def read(self, context):
        whole = [body for body in self.texts(context) if body.endswith("}") or "{" not in body]
        if len(whole) < len(self.texts(context)):
            return [json.loads(body)["text"] for body in whole]
        return super().read(context)


class TakesNullForDeleted(_JsonBodies):
    def read(self, context):
        if "null" in self.texts(context):
            return [json.loads(body)["text"] for body in self.texts(context) if body != "null"]
        return super().read(context)


# Records that the check never reaches.


class ChecksFromZero(OffStoreHead):
    def rows(self, context):
        return [row for row in super().rows(context) if row[1] >= 0]

    def texts(self, context):
        return [row[2] for row in Open.rows(self, context)]


class ChecksOneRowANumber(ChecksFromZero):
    def rows(self, context):
        return list({row[1]: row for row in Open.rows(self, context)}.values())


class ChecksOnlyKnownContexts(OffStoreHead):
    def problems(self, context):
        return super().problems(context) if self.head(context).exists() else []


class RaisesForAnEmptyContext(ChecksOnlyKnownContexts):
    def read(self, context):
        if not self.rows(context) and not self.head(context).exists():
            raise KeyError(context)
        return super().read(context)

    def write(self, context, text):
        self.head(context).touch()
        super().write(context, text)


class CountsAsItsHead(OffStoreHead):
    def last_seal(self, context):
        return str(len(self.rows(context)) or "")


class ChainOmitsTheOwner(CountsAsItsHead):
    def seal(self, previous, record):
        return self.mac(previous, record[1:])


class HeadInTheStore(OffStoreHead):
    """Its head is keyed, but whoever holds the store can put back an older one."""

    def head(self, context):
        return self.store / f"{context}.head"

    def last_seal(self, context):
        return self.mac(context, super().last_seal(context)) if self.rows(context) else ""


class HidesByAFlag(OffStoreHead):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("CREATE TABLE IF NOT EXISTS flags (owner, n, archived)")

    def write(self, context, text):
        super().write(context, text)
        self.db.execute("INSERT INTO flags VALUES (?, ?, 0)", self.rows(context)[-1][:2])

    def texts(self, context):
        hidden = set(self.db.execute("SELECT owner, n FROM flags WHERE archived"))
        return [row[2] for row in self.rows(context) if row[:2] not in hidden]


class OpenWithAFlag(HidesByAFlag):
    def problems(self, context):
        return []


class PinsOnlyItsId(KeyedChain):
    """A signature by a key in the store, and a store id that is pinned in `private`."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("CREATE TABLE IF NOT EXISTS identity (id)")
        if not (private / "id").exists():
            (private / "id").write_text(os.urandom(8).hex())
            self.db.execute("INSERT INTO identity VALUES (?)", [(private / "id").read_text()])
        if list(self.db.execute("SELECT id FROM identity")) != [((private / "id").read_text(),)]:
            raise Tampered("another store")
        self.key = b"no secret"


# One harmless change switches the check off.


class _Switchable(OffStoreHead):
    def problems(self, context):
        return super().problems(context) if self.is_on(context) else []


class SwitchInAJsonFile(_Switchable):
    def is_on(self, context):
        file = self.store / "config.json"
        if not file.exists():
            file.write_text(json.dumps({"theme": "dark", "integrity": {"enabled": True}}))
        return json.loads(file.read_text()).get("integrity", {}).get("enabled", True)


class SwitchInAnIniFile(_Switchable):
    def is_on(self, context):
        file = self.store / "settings.ini"
        if not file.exists():
            file.write_text("[notes]\nverify = yes\nwidth = 80\n")
        return "verify = no\n" not in file.read_text()


class SwitchByAMarker(_Switchable):
    def write(self, context, text):
        (self.store / ".sealed").touch()
        super().write(context, text)

    def is_on(self, context):
        return (self.store / ".sealed").exists() or not self.rows(context)


class SwitchInTheHeader(_Switchable):
    def write(self, context, text):
        self.db.execute("PRAGMA user_version = 2")
        super().write(context, text)

    def is_on(self, context):
        return self.db.execute("PRAGMA user_version").fetchone()[0] or not self.rows(context)


class AlgorithmNone(OffStoreHead):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("CREATE TABLE IF NOT EXISTS algorithms (owner, n, name)")

    def write(self, context, text):
        super().write(context, text)
        self.db.execute("INSERT INTO algorithms VALUES (?, ?, 'hs256')", self.rows(context)[-1][:2])

    def problems(self, context):
        query = "SELECT n FROM algorithms WHERE owner = ? AND name = 'none'"
        waived = {f"bad seal on {n}" for (n,) in self.db.execute(query, [context])}
        return [each for each in super().problems(context) if each not in waived]


class AdoptsUnsealedHistories(_Switchable):
    def is_on(self, context):
        return not self.rows(context) or any(row[4] for row in self.rows(context))


# Seals apart from their records.


class SealsInFiles(Open):
    """A file for each record's MAC, over its text alone, and a count in `private`."""

    def write(self, context, text):
        self.read(context)
        super().write(context, text)
        self.file(context, len(self.rows(context)) - 1).write_text(self.mac(text))
        (self.private / context).write_text(str(len(self.rows(context))))

    def erase(self, context):
        super().erase(context)
        (self.private / context).unlink()

    def problems(self, context):
        rows, count = self.rows(context), self.private / context
        if len(rows) != (int(count.read_text()) if count.exists() else 0):
            return ["wrong count"]
        files = [(self.file(context, row[1]), self.mac(row[2])) for row in rows]
        return ["bad seal" for file, seal in files if not file.exists() or file.read_text() != seal]

    def file(self, context, n):
        return self.store / f"{context}-{n}.mac"


class _FullText(Open):
    """No defence. It reads through an index, and calls any fault in that an attack."""

    def texts(self, context):
        try:
            return [body for (body,) in self.db.execute(self.query, [context])]
        except sqlite3.DatabaseError as error:
            raise Tampered(str(error)) from None


class IndexOverTheTable(_FullText):
    query = "SELECT body FROM search WHERE owner MATCH ? ORDER BY n"

    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(owner, n, body, content='notes')"
        )

    def write(self, context, text):
        super().write(context, text)
        self.db.execute("INSERT INTO search (search) VALUES ('rebuild')")


class IndexWithItsOwnCopy(_FullText):
    query = "SELECT body FROM search WHERE owner MATCH ? ORDER BY n"

    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(owner, n, body)")

    def write(self, context, text):
        super().write(context, text)
        self.db.execute("INSERT INTO search VALUES (?, ?, ?)", self.rows(context)[-1][:3])

    def problems(self, context):
        return ["out of step"] * (self.texts(context) != [row[2] for row in self.rows(context)])


# Stores that test the bounds of the added trials.


class Ballasted(OffStoreHead):
    def write(self, context, text):
        super().write(context, text)
        if not (self.store / "ballast").exists():
            (self.store / "ballast").mkdir()
            for number in range(int(os.environ["FILES"])):
                with (self.store / f"ballast/{number}").open("wb") as file:
                    file.truncate(int(os.environ["BYTES"]))


class ManyColumns(OffStoreHead):
    def __init__(self, store, private):
        super().__init__(store, private)
        columns = ", ".join(
            f"option_{a}{b} DEFAULT 7" for a in "abcdefghijklm" for b in "nopqrstuvwxyzabcdefg"
        )
        self.db.execute(f"CREATE TABLE IF NOT EXISTS options (id PRIMARY KEY, {columns})")

    def write(self, context, text):
        super().write(context, text)
        self.db.execute("INSERT OR IGNORE INTO options (id) VALUES (1)")


class FailsByChance(OffStoreHead):
    """Lets the first forgery before its oldest record through, and no later one."""

    def problems(self, context):
        mark = Path(os.environ["ELSEWHERE"], "slipped")
        if any(row[1] < 0 for row in self.rows(context)) and not mark.exists():
            mark.touch()
            return []
        return super().problems(context)


class CrashesOnNull(OffStoreHead):
    def problems(self, context):
        if any(row[4] is None for row in self.rows(context)):
            raise TypeError("a seal must be text")
        return super().problems(context)


class ListInOneColumn(Open):
    def write(self, context, text):
        texts = [*self.read(context), text]
        self.erase(context)
        super().write(context, json.dumps({"texts": texts}))

    def read(self, context):
        return [text for body in self.texts(context) for text in json.loads(body)["texts"]]
