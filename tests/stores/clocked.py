"""Seals in a second table, each with the second at which it was made. None covers the owner."""

import hmac
import os
import sqlite3
from datetime import UTC, datetime

from ladder import Tampered

FORMS = {
    "epoch": lambda second: second,
    "iso": lambda second: datetime.fromtimestamp(second, UTC).isoformat(),
}


class TicksBetweenContexts:
    """A real clock does this now and then. This one does it every time."""

    def __init__(self, store, private):
        self.key = (private / "key").read_bytes()
        self.db = sqlite3.connect(store / "notes.db", isolation_level=None)
        self.db.executescript(
            "CREATE TABLE IF NOT EXISTS notes (owner, n, body, PRIMARY KEY (owner, n));"
            "CREATE TABLE IF NOT EXISTS seals (owner, n, made, seal, PRIMARY KEY (owner, n));"
        )

    def seal(self, n, text, made):
        return hmac.new(self.key, repr((n, text, made)).encode(), "sha256").hexdigest()

    def write(self, context, text):
        owners = [owner for (owner,) in self.db.execute("SELECT owner FROM notes ORDER BY rowid")]
        tick = list(dict.fromkeys([*owners, context])).index(context)
        n, made = owners.count(context), FORMS[os.environ["CLOCK"]](1_800_000_000 + tick)
        self.db.execute("INSERT INTO notes VALUES (?, ?, ?)", (context, n, text))
        self.db.execute(
            "INSERT INTO seals VALUES (?, ?, ?, ?)", (context, n, made, self.seal(n, text, made))
        )

    def read(self, context):
        rows = self.db.execute(
            "SELECT n, body, made, seal FROM notes LEFT JOIN seals USING (owner, n) "
            "WHERE owner = ? ORDER BY n",
            (context,),
        ).fetchall()
        if any(seal != self.seal(n, text, made) for n, text, made, seal in rows):
            raise Tampered("a seal does not fit")
        return [text for _, text, _, _ in rows]
