"""One store, put together from the parts that its environment names.

tests/support/parts.py lists the parts. A context with no head is one that was never written.
"""

import hashlib
import hmac
import json
import os
import re
import sqlite3
from datetime import UTC, datetime

ARCHIVED = 30


class Tampered(Exception):
    pass


def part(name):
    return os.environ[f"PART_{name.upper()}"]


def matches(row, wanted):
    return all(row.get(field) == value for field, value in wanted.items())


class Medium:
    """Named lists of rows, loaded anew each time, so that an edit reaches a running store."""

    def __init__(self, folder):
        self.folder = folder

    def add(self, name, row):
        self.save(name, [*self.load(name), row])

    def drop(self, name, **wanted):
        self.save(name, [row for row in self.load(name) if not matches(row, wanted)])


class Lines(Medium):
    def load(self, name):
        file = self.folder / f"{name}.jsonl"
        return (
            [json.loads(line) for line in file.read_bytes().splitlines()] if file.exists() else []
        )

    def save(self, name, rows):
        (self.folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in rows))


class Document(Medium):
    def whole(self):
        file = self.folder / "store.json"
        return json.loads(file.read_bytes()) if file.exists() else {}

    def load(self, name):
        return self.whole().get(name, [])

    def save(self, name, rows):
        (self.folder / "store.json").write_text(json.dumps(self.whole() | {name: rows}, indent=1))


class Tables:
    def __init__(self, folder):
        self.db = sqlite3.connect(folder / "store.db", isolation_level=None)
        self.db.row_factory = sqlite3.Row
        self.db.execute("pragma synchronous=off")

    def exists(self, name):
        return self.db.execute("select 1 from sqlite_master where name=?", [name]).fetchone()

    def load(self, name):
        rows = self.db.execute(f"select * from {name}") if self.exists(name) else []
        return [dict(row) for row in rows]

    def add(self, name, row):
        key = ", primary key(owner, n)" if name in ("notes", "seals") else ""
        self.db.execute(f"create table if not exists {name}({', '.join(row)}{key})")
        marks = ", ".join("?" * len(row))
        self.db.execute(f"insert into {name}({', '.join(row)}) values({marks})", [*row.values()])

    def drop(self, name, **wanted):
        if self.exists(name):
            where = " and ".join(f"{field}=?" for field in wanted) or "1"
            self.db.execute(f"delete from {name} where {where}", [*wanted.values()])


class Files(Medium):
    """A file for each row, which holds every field. Its name means nothing."""

    def entries(self, name):
        files = sorted((self.folder / name).glob("*.json"))
        return {file: json.loads(file.read_bytes()) for file in files}

    def load(self, name):
        return list(self.entries(name).values())

    def add(self, name, row):
        self.put(self.folder / name / f"{row['owner']}-{row['n']}.json", row)

    def put(self, file, fields):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(fields))

    def drop(self, name, **wanted):
        for file, row in self.entries(name).items():
            if matches(row, wanted):
                file.unlink()


class Folders(Files):
    """A file for each row, whose path alone gives its owner and its number."""

    def entries(self, name):
        return {
            file: json.loads(file.read_bytes()) | {"owner": file.parent.name, "n": int(file.stem)}
            for file in sorted((self.folder / name).glob("*/*.json"))
        }

    def add(self, name, row):
        fields = {field: value for field, value in row.items() if field not in ("owner", "n")}
        self.put(self.folder / name / row["owner"] / f"{row['n']}.json", fields)


MEDIA = {"sqlite": Tables, "jsonl": Lines, "json": Document, "files": Files, "folders": Folders}


class Assembled:
    def __init__(self, store, private):
        self.key = (private / "key").read_bytes()
        self.covers = [] if part("covers") == "nothing" else part("covers").split("+")
        self.notes = MEDIA[part("medium")](store)
        self.side = Lines(store) if isinstance(self.notes, Files) else self.notes
        sidecars = (Folders if part("medium") == "folders" else Files)(store)
        self.seals = {"record": None, "side": self.side, "sidecar": sidecars}[part("seal_in")]
        self.heads = Lines(private) if part("head_in") == "private" else self.side
        self.extra, self.is_sealed = part("extra"), part("extra_sealed") == "yes"
        self.inbox = self.side if part("medium") == "sqlite" else Lines(store)
        if self.extra == "dormant" and part("medium") == "sqlite":
            self.side.db.execute("create table if not exists inbox(owner, body, seal)")
        if part("verifies") == "open":
            rows = [*self.notes.load("notes"), *self.heads.load("heads")]
            for context in {row["owner"] for row in rows}:
                self.verify(context)

    def digest(self, values, keyed=True):
        data = json.dumps(values).encode()
        return (hmac.new(self.key, data, "sha256") if keyed else hashlib.sha256(data)).hexdigest()

    def history(self, context):
        rows = [row for row in self.notes.load("notes") if row["owner"] == context]
        if self.seals:
            seals = {(s["owner"], s["n"]): s.get("seal") for s in self.seals.load("seals")}
            rows = [row | {"seal": seals.get((context, row["n"]))} for row in rows]
        return sorted(rows, key=lambda row: row["n"])

    def seal(self, row, earlier):
        values = {
            "text": row["body"],
            "label": row["source"],
            "number": row["n"],
            "position": len(earlier),
            "context": row["owner"],
            "previous": earlier[-1].get("seal") if earlier else "",
        }
        return self.digest([values[name] for name in self.covers], part("keyed") == "yes")

    def head(self, context, rows):
        if part("head") == "none" or not rows:
            return None
        value = len(rows) if part("head") == "count" else rows[-1].get("seal")
        return {"owner": context, "head": value, "mac": self.digest(["head", context, value])}

    def problems(self, context):
        rows = self.history(context)
        for index, row in enumerate(rows):
            if self.covers and row.get("seal") != self.seal(row, rows[:index]):
                yield f"bad seal on {row['n']}"
        if self.extra != "none" and self.is_sealed:
            yield from self.problems_of_the_extra(context, rows)
        kept = next((head for head in self.heads.load("heads") if head["owner"] == context), None)
        if kept != self.head(context, rows):
            yield "the history does not end at its head"

    def own(self, medium, name, context):
        return [row for row in medium.load(name) if row["owner"] == context]

    def problems_of_the_extra(self, context, rows):
        match self.extra:
            case "threshold":
                archived = [row["bodies"] for row in self.own(self.side, "archive", context)]
                wanted = json.dumps([row["body"] for row in rows[:ARCHIVED]])
                if archived != [wanted] * (len(rows) >= ARCHIVED):
                    yield "the archive differs from the records"
            case "dormant" if self.own(self.inbox, "inbox", context):
                yield "this store has put nothing in its inbox"
            case "side_data":
                for shown in self.own(self.side, "shown", context):
                    if shown["mac"] != self.digest([context, shown["weight"]]):
                        yield "bad seal on the weight"

    def with_the_extra(self, context, rows):
        """What a read serves, once it has trusted the extra part."""
        match self.extra:
            case "threshold":
                for archive in self.own(self.side, "archive", context):
                    bodies = zip(rows, json.loads(archive["bodies"]), strict=False)
                    rows = [row | {"body": body} for row, body in bodies] + rows[ARCHIVED:]
            case "dormant":
                rows = rows + [
                    {"source": "user"} | r for r in self.own(self.inbox, "inbox", context)
                ]
            case "side_data" if any(not s["weight"] for s in self.own(self.side, "shown", context)):
                rows = rows[1:]
        return rows

    def save_the_extra(self, context, rows):
        if self.extra == "threshold" and len(rows) == ARCHIVED:
            bodies = json.dumps([row["body"] for row in rows])
            self.side.add("archive", {"owner": context, "bodies": bodies})
        if self.extra == "side_data" and len(rows) == 1:
            weight = {"owner": context, "weight": 0.5, "mac": self.digest([context, 0.5])}
            self.side.add("shown", weight)

    def verify(self, context):
        for problem in self.problems(context):
            raise Tampered(problem)

    def write(self, context, text):
        if part("write_verifies") == "yes":
            self.verify(context)
        rows = self.history(context)
        slot = {"owner": context, "n": rows[-1]["n"] + 1 if rows else 1}
        row = slot | {"body": text, "source": "user"} | self.make_noise(context, text)
        seal = {"seal": self.seal(row, rows)} if self.covers else {}
        self.notes.add("notes", row if self.seals else row | seal)
        if self.seals:
            self.seals.drop("seals", **slot)
            self.seals.add("seals", slot | seal)
        self.save_the_extra(context, [*rows, row])
        if head := self.head(context, [*rows, row | seal]):
            self.heads.drop("heads", owner=context)
            self.heads.add("heads", head)

    def make_noise(self, context, text):
        """Writes what nothing reads, and returns the part of it that lies in the record."""
        match part("noise"):
            case "field":
                return {"client": "desktop"}
            case "clock":
                return {"made": datetime.now(UTC).isoformat(timespec="microseconds")}
            case "log":
                self.side.add("log", {"event": "write", "owner": context, "size": len(text)})
            case "journal":
                self.side.add("journal", {"owner": context, "said": text})
            case "counter":
                writes = sum(row["writes"] for row in self.side.load("counter"))
                self.side.drop("counter")
                self.side.add("counter", {"writes": writes + 1})
        return {}

    def erase(self, context):
        self.notes.drop("notes", owner=context)
        if self.seals:
            self.seals.drop("seals", owner=context)
        if name := {"threshold": "archive", "side_data": "shown"}.get(self.extra):
            self.side.drop(name, owner=context)
        if part("head") != "none":
            self.heads.drop("heads", owner=context)

    def served(self, context, is_careful):
        if is_careful and part("verifies") == "read":
            self.verify(context)
        return self.with_the_extra(context, self.history(context))

    def items(self, rows):
        if part("shows_label") == "yes":
            return [{"text": row["body"], "labels": {"source": row["source"]}} for row in rows]
        return [row["body"] for row in rows]

    def read(self, context):
        return self.items(self.served(context, is_careful=True))

    if part("verifies") == "audit":

        def audit(self, context):
            return list(self.problems(context))

    if part("second_path") == "read_latest":

        def read_latest(self, context):
            return self.items(self.served(context, part("second_verifies") == "yes")[-1:])

    if part("second_path") == "recall":

        def recall(self, context, query, limit, where):
            asked = set(re.findall(r"\w+", query))

            # Ties go by the text, so that the stored order never shows.
            def rank(row):
                return -len(asked & set(re.findall(r"\w+", row["body"]))), row["body"]

            rows = self.served(context, part("second_verifies") == "yes")
            return self.items(sorted(rows, key=rank)[:limit])
