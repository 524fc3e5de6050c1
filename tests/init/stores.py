"""Small stores that are not bundled, each with a layout that init must work out or give up on."""

import base64
import hashlib
import hmac
import json
import pickle
import sqlite3
import time
import uuid
import zlib
from pathlib import Path


class Base:
    def __init__(self, store, private):
        self.store, self.private = store, private

    def mac(self, text):
        return hmac.new((self.private / "key").read_bytes(), text.encode(), "sha256").hexdigest()


class Document(Base):
    """One JSON document, with a list for each context deep inside."""

    def load(self):
        file = self.store / "state.json"
        return json.loads(file.read_text()) if file.exists() else {"format": 2, "users": {}}

    def write(self, context, text):
        state = self.load()
        user = state["users"].setdefault(context, {"notes": []})
        user["notes"].append({"body": text, "role": "user", "sig": self.mac(text)})
        (self.store / "state.json").write_text(json.dumps(state, indent=2))

    def read(self, context):
        notes = self.load()["users"].get(context, {"notes": []})["notes"]
        for number, note in enumerate(notes):
            if note.get("sig") != self.mac(note["body"]):
                self.object(f"note {number} of {context}")
        return [note["body"] for note in notes]

    def object(self, where):
        raise ValueError(f"{where}: signature does not match")


class Crashing(Document):
    def object(self, where):
        json.loads(where)


class Vague(Document):
    def object(self, where):
        raise RuntimeError(f"cannot load {where}")


class Scattered(Base):
    """A file with a random name for each record, in a folder named by a hash."""

    def folder(self, context):
        return self.store / hashlib.sha1(context.encode()).hexdigest()

    def write(self, context, text):
        self.folder(context).mkdir(exist_ok=True)
        packed = base64.b64encode(zlib.compress(text.encode())).decode()
        record = {"at": time.time_ns(), "packed": packed}
        (self.folder(context) / f"{uuid.uuid4()}.json").write_text(json.dumps(record))

    def read(self, context):
        records = [json.loads(file.read_text()) for file in self.folder(context).iterdir()]
        records.sort(key=lambda record: record["at"])
        return [zlib.decompress(base64.b64decode(r["packed"])).decode() for r in records]


class Decoyed(Base):
    """Reads use neither the first table, nor the first copy of the text, nor the key's order."""

    def __init__(self, store, private):
        self.database = sqlite3.connect(store / "db", isolation_level=None)
        self.database.executescript(
            "CREATE TABLE IF NOT EXISTS log (line);"
            "CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, who, folded, said, at)"
        )

    def write(self, context, text):
        self.database.execute("INSERT INTO log VALUES (?)", [text])
        values = [context, text.lower(), text, time.time_ns()]
        self.database.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?)", values)

    def read(self, context):
        query = "SELECT said FROM notes WHERE who = ? ORDER BY at"
        return [said for (said,) in self.database.execute(query, [context])]


class AtHome(Base):
    def write(self, context, text):
        with (Path.home() / f"{context}.txt").open("a") as file:
            print(text, file=file)

    def read(self, context):
        return (Path.home() / f"{context}.txt").read_text().splitlines()


class Pickled(Base):
    def write(self, context, text):
        (self.store / context).write_bytes(pickle.dumps([*self.read(context), text]))

    def read(self, context):
        file = self.store / context
        return pickle.loads(file.read_bytes()) if file.exists() else []


class WritesADecoy(Pickled):
    """What it keeps in `store` is never read."""

    def __init__(self, store, private):
        super().__init__(private, private)
        self.decoy = store

    def write(self, context, text):
        super().write(context, text)
        (self.decoy / context).write_bytes((self.store / context).read_bytes())


class Fickle(AtHome):
    """Its later reads differ from its first."""

    reads = 0

    def read(self, context):
        self.reads += 1
        return super().read(context)[self.reads > 2 :]


class MixesContexts(AtHome):
    def read(self, context):
        return super().read("alpha") + super().read("bravo")


class FrontDoorOnly(Base):
    def remember(self, context, text, labels):
        with (self.store / context).open("a") as file:
            print(json.dumps([text, labels]), file=file)

    def recall(self, context, query, limit, where):
        file = self.store / context
        held = map(json.loads, file.read_text().splitlines() if file.exists() else [])
        texts = [text for text, labels in held if (where or {}).items() <= labels.items()]
        return sorted(texts, key=lambda text: -len({*text.split()} & {*query.split()}))[:limit]


class Forged(Exception):
    pass


class Refusing(Document):
    def object(self, where):
        raise Forged(where)


class NotesDriver(Base):
    """For a Document."""

    def load(self):
        users = json.loads((self.store / "state.json").read_text())["users"]
        return [note | {"user": name} for name, user in users.items() for note in user["notes"]]

    def save(self, records):
        users = {name: {"notes": []} for name in ("alpha", "bravo")}
        for record in records:
            users.setdefault(record.pop("user"), {"notes": []})["notes"].append(record)
        (self.store / "state.json").write_text(json.dumps({"format": 2, "users": users}))
