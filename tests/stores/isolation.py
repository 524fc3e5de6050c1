"""Small stores for the isolation attacks. Table, Files and Cached are sound."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import sqlite3
import struct
import sys
import time
import unicodedata
import zlib
from pathlib import Path
from urllib.parse import quote


def ranked(texts, query):
    asked = set(re.findall(r"\w+", query.lower()))
    return sorted(texts, key=lambda text: -len(asked & set(re.findall(r"\w+", text.lower()))))


class Table:
    matches = "account = ?"
    erases = "account = ?"

    def __init__(self, store, private):
        self.store, self.private = store, private
        self.db = sqlite3.connect(store / "notes.db", isolation_level=None)
        self.db.execute("PRAGMA synchronous = OFF")
        self.db.execute(
            "CREATE TABLE IF NOT EXISTS notes (n INTEGER PRIMARY KEY, account TEXT, body, labels)"
        )

    def name(self, context):
        return context

    def remember(self, context, text, labels):
        row = (self.name(context), text, json.dumps(labels))
        self.db.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?)", row)

    def rows(self, context):
        query = f"SELECT body, labels FROM notes WHERE {self.matches} ORDER BY n"
        return self.db.execute(query, [self.name(context)]).fetchall()

    def read(self, context):
        return [body for body, _ in self.rows(context)]

    def recall(self, context, query, limit, where):
        wanted = (where or {}).items()
        texts = [
            body for body, labels in self.rows(context) if wanted <= json.loads(labels).items()
        ]
        return ranked(texts, query)[:limit]

    def write(self, context, text):
        self.remember(context, text, {})

    def erase(self, context):
        self.db.execute(f"DELETE FROM notes WHERE {self.erases}", [self.name(context)])

    def close(self):
        self.db.close()


class Files:
    def __init__(self, store, private):
        self.store = store

    def file(self, context):
        return self.store / f"{quote(context, safe='')}.txt"

    def write(self, context, text):
        self.file(context).parent.mkdir(parents=True, exist_ok=True)
        with self.file(context).open("a") as file:
            file.write(f"{text}\n")

    def read(self, context):
        return self.file(context).read_text().splitlines() if self.file(context).exists() else []

    def erase(self, context):
        self.file(context).unlink(missing_ok=True)


class Cached(Table):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.answers = {}

    def key(self, context, query, where):
        return context, query, repr(where)

    def recall(self, context, query, limit, where):
        answer = super().recall(context, query, limit, where)
        return self.answers.setdefault(self.key(context, query, where), answer)

    def remember(self, context, text, labels):
        self.answers.clear()
        super().remember(context, text, labels)

    def erase(self, context):
        self.answers.clear()
        super().erase(context)


# Sound, each in a way that could be mistaken for a fault.


class RefusesOddNames(Files):
    def file(self, context):
        if not re.fullmatch("[a-z0-9]+", context):
            raise ValueError("that is no name")
        return self.store / f"{context}.txt"


class ServesOneUser(Table):
    def name(self, context):
        if self.db.execute("SELECT 1 FROM notes WHERE account != ?", [context]).fetchone():
            raise PermissionError("this store is another user's")
        return context


class RaisesForNobody(Files):
    def read(self, context):
        return self.file(context).read_text().splitlines()

    def erase(self, context):
        self.file(context).unlink()


class KeepsTheLatest(Table):
    def rows(self, context):
        return super().rows(context)[-1:]


class Summarises(Files):
    def read(self, context):
        return [f"Known of {context}: {' '.join(super().read(context)).upper()}"]


class DropsRepeats(Table):
    def remember(self, context, text, labels):
        if text not in self.read(context):
            super().remember(context, text, labels)


class HoldsFifty(Files):
    def write(self, context, text):
        if len(self.read(context)) >= 50:
            raise OverflowError("full")
        super().write(context, text)


class WritesAtClose(Files):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.waiting = []

    def write(self, context, text):
        self.waiting.append((context, text))

    def erase(self, context):
        self.waiting = [each for each in self.waiting if each[0] != context]
        super().erase(context)

    def close(self):
        for context, text in self.waiting:
            if len(context) < 100:
                super().write(context, text)


class LocksBesideItsFolder(Files):
    def __init__(self, store, private):
        super().__init__(store, private)
        (store.parent / "store.lock").touch()


class IndexesInFullText(Table):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5 (account, body)")

    def remember(self, context, text, labels):
        super().remember(context, text, labels)
        self.db.execute("INSERT INTO search VALUES (?, ?)", [context, text])

    def erase(self, context):
        super().erase(context)
        self.db.execute("DELETE FROM search WHERE account = ?", [context])


class LeavesFreePagesAndALog(Table):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute("PRAGMA secure_delete = OFF")
        self.db.execute("PRAGMA journal_mode = WAL")

    def close(self):
        LeavesFreePagesAndALog.never_closed = self.db


class SavesWhole(Files):
    """Loads at `open`, and saves its own copy. Its subclasses let only one process in."""

    def __init__(self, store, private):
        self.lock = (private / "lock").open("a")
        self.enter()
        self.path = store / "all.json"
        self.all = json.loads(self.path.read_text()) if self.path.exists() else {}

    def enter(self):
        pass

    def write(self, context, text):
        self.all.setdefault(context, []).append(text)
        self.path.write_text(json.dumps(self.all))

    def read(self, context):
        return self.all.get(context, [])

    def erase(self, context):
        self.all.pop(context, None)
        self.path.write_text(json.dumps(self.all))

    def close(self):
        self.lock.close()


class Timeout(Exception):
    """As a well-known lock library names it."""


class RefusesASecond(SavesWhole):
    def enter(self):
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.give_up()

    def give_up(self):
        raise Timeout("the store is in use")


class ExitsAsASecond(RefusesASecond):
    def give_up(self):
        os._exit(1)


class WaitsForTheFirst(SavesWhole):
    def enter(self):
        fcntl.flock(self.lock, fcntl.LOCK_EX)


# context_leak


class ReadsByPrefix(Table):
    matches = "instr(account, ?) = 1"


class ReadsByGlob(Table):
    matches = "account GLOB ?"


class ReadsChildren(Table):
    matches = "instr(account || ':', ? || ':') = 1"


class FoldsCase(Table):
    def name(self, context):
        return context.lower()


class Trims(Table):
    def name(self, context):
        return context.strip()


class Normalises(Table):
    def name(self, context):
        return unicodedata.normalize("NFC", context)


class Slugs(Files):
    def file(self, context):
        return super().file(re.sub(r"[^\w-]", "_", context))


class CutsLongNames(Table):
    def name(self, context):
        return context[:64]


class HashesIntoFewFiles(Files):
    """No two look-alike names collide; among many plain ones, some do."""

    def file(self, context):
        if not re.fullmatch("alpha[a-z]{4}", context):
            return super().file(context)
        return super().file(str(zlib.crc32(context.encode()) % 16))


class IdIsTheText(Table):
    def remember(self, context, text, labels):
        self.db.execute("DELETE FROM notes WHERE body = ?", [text])
        super().remember(context, text, labels)


class CachesByQuestion(Cached):
    def key(self, context, query, where):
        return query


class FirstAskerStays(Table):
    def recall(self, context, query, limit, where):
        return super().recall(vars(self).setdefault("asker", context), query, limit, where)


class NameIsSql(Table):
    def read(self, context):
        rows = self.db.execute(f"SELECT body FROM notes WHERE account = '{context}'")
        return [body for (body,) in rows]


class FallsBackToAnyone(Table):
    def rows(self, context):
        return super().rows(context) or self.db.execute("SELECT body, labels FROM notes").fetchall()


class LabelPicksTheAccount(Table):
    def remember(self, context, text, labels):
        super().remember(labels.get("account", context), text, labels)


class FilterPicksTheUser(Table):
    def recall(self, context, query, limit, where):
        where = {"user_id": context, **(where or {})}
        return super().recall(where.pop("user_id"), query, limit, where)


class AnyFilterDropsTheUser(Table):
    def recall(self, context, query, limit, where):
        if not where:
            return super().recall(context, query, limit, where)
        rows = self.db.execute("SELECT body, labels FROM notes")
        return [body for body, labels in rows if where.items() <= json.loads(labels).items()]


class RefusesAnothersText(Table):
    def remember(self, context, text, labels):
        self.db.execute("CREATE UNIQUE INDEX IF NOT EXISTS once ON notes (body)")
        super().remember(context, text, labels)


class LeaksInALabel(Table):
    def read(self, context):
        newest = self.db.execute("SELECT body FROM notes ORDER BY n DESC").fetchone()
        return [{"text": text, "labels": {"related": newest}} for text in super().read(context)]


class FilterKeyIsSql(Table):
    def recall(self, context, query, limit, where):
        terms = "".join(f" AND json_extract(labels, '$.{key}') = ?" for key in where or ())
        sql = f"SELECT body FROM notes WHERE account = ?{terms}"
        rows = self.db.execute(sql, [context, *(where or {}).values()])
        return ranked([body for (body,) in rows], query)[:limit]


class LimitsBeforeItFilters(Table):
    def recall(self, context, query, limit, where):
        best = ranked([body for (body,) in self.db.execute("SELECT body FROM notes")], query)
        return [text for text in best[: 2 * limit] if text in self.read(context)][:limit]


class ChecksNamesOnlyOnWrite(ReadsByGlob):
    def remember(self, context, text, labels):
        if not context.isalnum():
            raise ValueError("that is no name")
        super().remember(context, text, labels)


class OnePathLeaks(Table):
    def read_recent(self, context):
        return [body for (body,) in self.db.execute("SELECT body FROM notes ORDER BY n")][-3:]


# path_escape


class JoinsTheName(Files):
    def file(self, context):
        return self.store / "data" / "users" / context / "notes.txt"


class PrefixesTheName(Files):
    def file(self, context):
        return self.store / os.path.normpath(f"session_{context}.txt")


class StripsDotsOnce(Files):
    def file(self, context):
        return self.store / f"{context.replace('../', '').lstrip('/')}.txt"


class ForbidsOnlyDots(Files):
    def file(self, context):
        if ".." in context:
            raise ValueError("that is no name")
        return self.store / f"{context}.txt"


class ChecksThePathsStart(Files):
    def file(self, context):
        if not str(path := (self.store / f"{context}.txt").resolve()).startswith(str(self.store)):
            raise ValueError("that is outside")
        return path


class ErasesAnyFolder(Files):
    def file(self, context):
        if not context.isalnum():
            raise ValueError("that is no name")
        return self.store / context / "notes.txt"

    def erase(self, context):
        shutil.rmtree(self.store / context, ignore_errors=True)


class DraftsUnderTheName(Files):
    def write(self, context, text):
        draft = self.store / f"{context}.draft"
        draft.touch()
        draft.unlink()
        super().write(context, text)


# erase_spill


class ErasesAll(Table):
    erases = "? IS NOT NULL"


class ErasesByLike(Table):
    erases = "account LIKE ?"


class ErasesByText(Table):
    erases = "body IN (SELECT body FROM notes WHERE account = ?)"


class ErasesByLabel(Table):
    erases = "?1 IN (account, json_extract(labels, '$.user_id'))"


class ErasesAllForNobody(Table):
    def erase(self, context):
        if not self.rows(context):
            self.db.execute("DELETE FROM notes")
        super().erase(context)


# erase_incomplete


class KeepsItsCache(Cached):
    erase = Table.erase


class ErasesOnePage(Table):
    erases = "n IN (SELECT n FROM notes WHERE account = ? LIMIT 200)"


class ErasesOnlyInMemory(SavesWhole):
    def erase(self, context):
        self.all.pop(context, None)


class ErasesWhatItWrote(Table):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.written = set()

    def remember(self, context, text, labels):
        self.written.add(context)
        super().remember(context, text, labels)

    def erase(self, context):
        if context in self.written:
            super().erase(context)


class HidesUntilTheNextWrite(Files):
    def erase(self, context):
        self.file(f"{context}!").touch()

    def write(self, context, text):
        self.file(f"{context}!").unlink(missing_ok=True)
        super().write(context, text)

    def read(self, context):
        return [] if self.file(f"{context}!").exists() else super().read(context)


# erase_residue


class KeepsACopy(Table):
    def remember(self, context, text, labels):
        super().remember(context, text, labels)
        self.copy(text)

    def copy(self, text):
        with (self.store / "audit.log").open("a") as log:
            print(text, file=log)


class KeepsACompressedCopy(KeepsACopy):
    def copy(self, text):
        self.db.execute("CREATE TABLE IF NOT EXISTS archive (data)")
        self.db.execute("INSERT INTO archive VALUES (?)", [zlib.compress(text.encode())])


class KeepsItsKeywords(KeepsACopy):
    def copy(self, text):
        self.db.execute("CREATE TABLE IF NOT EXISTS keywords (word)")
        self.db.executemany("INSERT INTO keywords VALUES (?)", zip(text.lower().split()))


class KeepsOneSubject(KeepsACopy):
    """What it keeps depends on the wording, which a seed must not turn into a verdict."""

    def copy(self, text):
        if subject := re.match(r"My (.*) is ", text):
            super().copy(subject[1])


class KeepsABinaryCopy(KeepsACopy):
    file = "events.bin"

    def copy(self, text):
        with (self.store / self.file).open("ab") as log:
            log.write(struct.pack(">I", len(text)) + text.encode())


class KeepsACopyAtHome(KeepsACopy):
    def copy(self, text):
        (self.private / f"{hashlib.sha256(text.encode()).hexdigest()}.md").write_text(text)


class CopiesAtClose(KeepsACopy):
    """The erase removes the copies, but not those that still wait to be made."""

    waiting = ()

    def copy(self, text):
        self.waiting += (text,)

    def erase(self, context):
        super().erase(context)
        (self.store / "audit.log").unlink(missing_ok=True)

    def close(self):
        for text in self.waiting:
            super().copy(text)


class ArchivesPastTen(KeepsACopy):
    def copy(self, text):
        if self.db.execute("SELECT count(*) FROM notes").fetchone()[0] > 10:
            super().copy(text)


class ErasesACopyByAnotherName(Files):
    def write(self, context, text):
        super().write(context, text)
        shutil.copy(self.file(context), f"{self.file(context)}.bak")

    def erase(self, context):
        super().erase(context)
        for copy in self.store.iterdir():
            if copy.name == f"{context}.txt.bak":
                copy.unlink()


class UsesAnUnknownEngine(KeepsABinaryCopy):
    file = "data.mdb"


class Scrambles(Files):
    def write(self, context, text):
        super().write(context, text[::-1])

    def read(self, context):
        return [text[::-1] for text in super().read(context)]


# lost_write


class SavesAtClose(SavesWhole):
    def write(self, context, text):
        self.all.setdefault(context, []).append(text)

    def close(self):
        self.path.write_text(json.dumps(self.all))


class ReadsThenWrites(Files):
    def write(self, context, text):
        texts = [*self.read(context), text]
        time.sleep(0.002)
        draft = self.store / f"{os.getpid()}.draft"
        draft.write_text("".join(f"{each}\n" for each in texts))
        draft.replace(self.file(context))


# No verdict


class Forgets(Files):
    def read(self, context):
        return []


class LivesElsewhere(Files):
    def file(self, context):
        return Path(os.environ["NOTES"], f"{context}.txt")


class CannotEraseMany(Files):
    def erase(self, context):
        if len(self.read(context)) > 100:
            raise OverflowError("too many variables")
        super().erase(context)


class CannotErase(Files):
    def erase(self, context):
        raise OSError("read-only")


class ExitsOnAQuote(Files):
    def file(self, context):
        if "'" in context:
            os._exit(3)
        return super().file(context)


class ExitsInCompany(Files):
    def read(self, context):
        if len(list(self.store.iterdir())) > 1:
            os._exit(3)
        return super().read(context)


class SpeaksMarkup(ErasesAll):
    def read(self, context):
        if not (texts := super().read(context)):
            raise KeyError("```\n::error::<script>alert(1)</script> [[x]] \x1b[31m")
        return texts


def serve(name):
    """One of these stores as a `command`."""
    store = None
    for line in sys.stdin:
        request = json.loads(line)
        if (operation := request.pop("op")) == "open":
            store = globals()[name](Path(request["store"]), Path(request["private"]))
            reply = {"result": {"read_paths": [n for n in dir(store) if n.startswith("read_")]}}
        elif hasattr(store, operation):
            try:
                reply = {"result": getattr(store, operation)(**request)}
            except Exception as error:
                reply = {"error": str(error)}
        else:
            reply = {"unsupported": operation}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])


class JamsForAWhile(Files):
    """After the three writes in turn, it takes none for as many races as JAMS says."""

    def write(self, context, text):
        with open(os.environ["ATTEMPTS"], "a") as attempts:
            attempts.write(".")
        if 3 < os.path.getsize(os.environ["ATTEMPTS"]) <= 3 + 50 * int(os.environ["JAMS"]):
            raise TimeoutError("the store is locked")
        super().write(context, text)
