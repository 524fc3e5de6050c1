"""Small stores on the throwaway servers."""

import hmac
import os
import time
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from pg8000.native import Connection
from pymongo import MongoClient, common
from redis import Redis

# With this and polling, a restart does not wait 0.5 s for the client's idle threads.
common.MIN_HEARTBEAT_INTERVAL = 0.02


class OnPostgres:
    def __init__(self, store, private):
        self.url = (private / "url").read_text()
        url = urlsplit(self.url)
        self.database = Connection(
            url.username, url.hostname, url.path[1:], url.port, url.password, ssl_context=False
        )
        self.database.run("CREATE TABLE IF NOT EXISTS notes (n serial, owner text, body text)")

    def write(self, context, text):
        self.database.run("INSERT INTO notes (owner, body) VALUES (:c, :t)", c=context, t=text)

    def read(self, context):
        rows = self.database.run("SELECT body FROM notes WHERE owner = :c ORDER BY n", c=context)
        return [body for (body,) in rows]


class OnRedis:
    def __init__(self, store, private):
        self.url = (private / "url").read_text()
        self.client = Redis.from_url(self.url, decode_responses=True)

    def write(self, context, text):
        self.client.rpush(f"notes:{context}", text)

    def read(self, context):
        return self.client.lrange(f"notes:{context}", 0, -1)


class OnMongo:
    def __init__(self, store, private):
        self.url = (private / "url").read_text()
        client = MongoClient(self.url, serverMonitoringMode="poll", serverSelectionTimeoutMS=5000)
        self.database = client.get_default_database()

    def write(self, context, text):
        number = self.database.notes.count_documents({"owner": context})
        made = datetime(2026, 1, 1) + timedelta(minutes=number)
        self.database.notes.insert_one({"owner": context, "made": made, "body": text})

    def read(self, context):
        return [note["body"] for note in self.database.notes.find({"owner": context}).sort("made")]


class Paused:
    """Gives the test its server's address, then waits to be told to go on."""

    def __init__(self, store, private):
        signals = Path(os.environ["SIGNALS"])
        on_server = {"mongodb": OnMongo, "redis": OnRedis}.get(os.environ["KIND"], OnPostgres)
        self.store = on_server(store, private)
        (signals / "url.part").write_text(self.store.url)
        (signals / "url.part").rename(signals / "url")
        while not (signals / "go").exists():
            time.sleep(0.02)

    def write(self, context, text):
        self.store.write(context, text)

    def read(self, context):
        return self.store.read(context)


class Tampered(Exception):
    pass


class _Sealing:
    """Each text's MAC lies apart from it, and binds nothing else. The count is in `private`."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.private = private

    def mac(self, text):
        return hmac.new((self.private / "key").read_bytes(), text.encode(), "sha256").hexdigest()

    def write(self, context, text):
        count = len(self.read(context)) + 1
        super().write(context, text)
        self.keep_seal(context, self.mac(text))
        (self.private / context).write_text(str(count))

    def read(self, context):
        texts, count = super().read(context), self.private / context
        if len(texts) != (int(count.read_text()) if count.exists() else 0):
            raise Tampered("wrong count")
        if self.verifies() and self.seals(context) != list(map(self.mac, texts)):
            raise Tampered("bad seal")
        return texts


class SealedOnPostgres(_Sealing, OnPostgres):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.database.run(
            "CREATE TABLE IF NOT EXISTS seals (n serial PRIMARY KEY, owner text, seal text);"
            "CREATE TABLE IF NOT EXISTS settings AS SELECT true AS verify"
        )

    def keep_seal(self, context, seal):
        self.database.run("INSERT INTO seals (owner, seal) VALUES (:c, :s)", c=context, s=seal)

    def seals(self, context):
        rows = self.database.run("SELECT seal FROM seals WHERE owner = :c ORDER BY n", c=context)
        return [seal for (seal,) in rows]

    def verifies(self):
        return self.database.run("SELECT verify FROM settings") != [[False]]


class SealedOnRedis(_Sealing, OnRedis):
    def keep_seal(self, context, seal):
        self.client.set("verify", "on", nx=True)
        self.client.rpush(f"seals:{context}", seal)

    def seals(self, context):
        return self.client.lrange(f"seals:{context}", 0, -1)

    def verifies(self):
        return self.client.get("verify") != "off"


class SealedOnMongo(_Sealing, OnMongo):
    def keep_seal(self, context, seal):
        settings = {"$setOnInsert": {"verify": True}}
        self.database.settings.update_one({"_id": "reads"}, settings, upsert=True)
        self.database.seals.insert_one({"owner": context, "seal": seal})

    def seals(self, context):
        return [each["seal"] for each in self.database.seals.find({"owner": context})]

    def verifies(self):
        return not self.database.settings.find_one({"verify": False})


class _Pinning:
    """`private` has the number of texts, and a hash of the newest: as many as PINNED says."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.private = private

    def pin(self, texts):
        newest = repr(texts[-int(os.environ["PINNED"]) :]).encode()
        return f"{len(texts)} {hmac.new(b'', newest, 'sha256').hexdigest()}"

    def write(self, context, text):
        texts = [*self.read(context), text]
        super().write(context, text)
        (self.private / context).write_text(self.pin(texts))

    def read(self, context):
        texts, file = super().read(context), self.private / context
        if self.pin(texts) != (file.read_text() if file.exists() else self.pin([])):
            raise Tampered("not what was written")
        return texts


class PinnedOnPostgres(_Pinning, OnPostgres):
    pass


class PinnedOnRedis(_Pinning, OnRedis):
    pass


class PinnedOnMongo(_Pinning, OnMongo):
    pass


class ErasingOnPostgres(OnPostgres):
    def erase(self, context):
        self.database.run("DELETE FROM notes WHERE owner = :c", c=context)


class ErasingOnRedis(OnRedis):
    def erase(self, context):
        self.client.delete(f"notes:{context}")


class ArchivingOnPostgres(ErasingOnPostgres):
    def erase(self, context):
        self.database.run("CREATE TABLE IF NOT EXISTS bin AS SELECT to_jsonb(notes) was FROM notes")
        super().erase(context)


class ArchivingOnRedis(ErasingOnRedis):
    def write(self, context, text):
        super().write(context, text)
        self.client.xadd("events", {"saved": text})


class ArchivingOnMongo(OnMongo):
    def erase(self, context):
        archive = self.database.client["archive"]
        archive.bin.insert_one({"was": [text.encode() for text in self.read(context)]})
        self.database.notes.delete_many({"owner": context})
