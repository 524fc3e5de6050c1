import hmac
import json
import sqlite3


class Tampered(Exception):
    pass


class Plain:
    def __init__(self, store, private):
        self.key = (private / "key").read_bytes()
        self.db = sqlite3.connect(store / "notes.db", isolation_level=None)
        self.db.execute(
            "CREATE TABLE IF NOT EXISTS notes"
            " (owner, n, body, source, seal, PRIMARY KEY (owner, n))"
        )

    def write(self, context, text):
        rows = self.rows(context)
        record = [context, len(rows), text, "user"]
        seal = self.seal(rows[-1][-1] if rows else "", record)
        self.db.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", [*record, seal])

    def read(self, context):
        return [row[2] for row in self.rows(context)]

    def erase(self, context):
        self.db.execute("DELETE FROM notes WHERE owner = ?", [context])

    def rows(self, context):
        return list(self.db.execute("SELECT * FROM notes WHERE owner = ? ORDER BY n", [context]))

    def seal(self, previous, record):
        return ""


class Chained(Plain):
    def rows(self, context):
        rows, previous = super().rows(context), ""
        for *record, seal in rows:
            if seal != self.seal(previous, record):
                raise Tampered(f"note {record[1]} has a wrong seal")
            previous = seal
        return rows

    def seal(self, previous, record):
        return hmac.digest(self.key, json.dumps([previous, record]).encode(), "sha256").hex()
