"""Seals in a second table, each with the second at which it was made. None covers the owner."""

import os
from datetime import UTC, datetime

from ladder import Open, Tampered

FORMS = {
    "epoch": lambda second: second,
    "iso": lambda second: datetime.fromtimestamp(second, UTC).isoformat(),
}


class TicksBetweenContexts(Open):
    """A real clock does this now and then. This one does it every time."""

    def __init__(self, store, private):
        super().__init__(store, private)
        self.db.execute(
            "CREATE TABLE IF NOT EXISTS seals (owner, n, made, seal, PRIMARY KEY (owner, n))"
        )

    def write(self, context, text):
        owners = [owner for (owner,) in self.db.execute("SELECT owner FROM notes ORDER BY rowid")]
        tick = list(dict.fromkeys([*owners, context])).index(context)
        n, made = owners.count(context), FORMS[os.environ["CLOCK"]](1_800_000_000 + tick)
        self.db.execute("INSERT INTO notes (owner, n, body) VALUES (?, ?, ?)", (context, n, text))
        self.db.execute(
            "INSERT INTO seals VALUES (?, ?, ?, ?)", (context, n, made, self.mac(n, text, made))
        )

    def read(self, context):
        rows = self.db.execute(
            "SELECT n, body, seals.made, seals.seal FROM notes LEFT JOIN seals USING (owner, n) "
            "WHERE owner = ? ORDER BY n",
            (context,),
        ).fetchall()
        if any(seal != self.mac(n, text, made) for n, text, made, seal in rows):
            raise Tampered("a seal does not fit")
        return [text for _, text, _, _ in rows]
