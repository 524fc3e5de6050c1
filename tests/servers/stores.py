"""Small stores on the throwaway servers."""

import os
import time
from pathlib import Path
from urllib.parse import urlsplit

from pg8000.native import Connection
from redis import Redis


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


class Paused:
    """Gives the test its server's address, then waits to be told to go on."""

    def __init__(self, store, private):
        signals = Path(os.environ["SIGNALS"])
        on_server = OnRedis if os.environ["KIND"] == "redis" else OnPostgres
        self.store = on_server(store, private)
        (signals / "url.part").write_text(self.store.url)
        (signals / "url.part").rename(signals / "url")
        while not (signals / "go").exists():
            time.sleep(0.02)

    def write(self, context, text):
        self.store.write(context, text)

    def read(self, context):
        return self.store.read(context)
