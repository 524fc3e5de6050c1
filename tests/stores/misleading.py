"""Stores whose storage suggests a layout that their reads do not bear out."""

import hashlib
import hmac
import json
import sqlite3
import time


class Observations:
    """No query reads `created_at`, `author` or `content_hash`."""

    query = "SELECT content FROM notes WHERE owner = ? ORDER BY id"

    def __init__(self, store, private):
        self.key = (private / "key").read_bytes()
        self.database = sqlite3.connect(store / "db", isolation_level=None)
        self.database.execute(
            "CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, owner, content,"
            " content_hash, author DEFAULT 'user', created_at DEFAULT '2026-01-02 03:04:05')"
        )

    def digest(self, text):
        return hashlib.sha256(text.encode()).hexdigest()

    def write(self, context, text):
        insert = "INSERT INTO notes (owner, content, content_hash) VALUES (?, ?, ?)"
        self.database.execute(insert, [context, text, self.digest(text)])

    def read(self, context):
        return [text for (text,) in self.database.execute(self.query, [context])]

    def rows(self, context):
        columns = "content, content_hash, author"
        return self.database.execute(f"SELECT {columns} FROM notes WHERE owner = ?", [context])


class ReturnsTheAuthor(Observations):
    """Only a further path shows it, beside a label that differs on every read."""

    def read_labelled(self, context):
        return [
            {"text": text, "labels": {"author": author, "read_at": time.time_ns()}}
            for text, _, author in self.rows(context)
        ]


class ForgetsOldNotes(Observations):
    """A date one second later changes nothing."""

    query = "SELECT content FROM notes WHERE owner = ? AND created_at > '2000' ORDER BY id"


class SearchesByAuthor(Observations):
    def recall(self, context, query, limit, where):
        wanted = (where or {}).get("author")
        return [text for text, _, author in self.rows(context) if wanted in (None, author)][:limit]


class SealsTheAuthor(Observations):
    def digest(self, text, author="user"):
        return hmac.new(self.key, f"{author}:{text}".encode(), "sha256").hexdigest()

    def checked(self, rows):
        return rows

    def audit(self, context):
        rows = self.checked(self.rows(context).fetchall())
        return ["a bad MAC" for text, mac, author in rows if mac != self.digest(text, author)]


class SealsTheNewestAuthor(SealsTheAuthor):
    def checked(self, rows):
        return rows[-1:]


class Channels:
    """Each write leaves its input and the new state in one table. Reads take the newest state."""

    def __init__(self, store, private):
        self.database = sqlite3.connect(store / "db", isolation_level=None)
        self.database.execute("CREATE TABLE IF NOT EXISTS blobs (thread, channel, blob)")

    def pack(self, value):
        return json.dumps(value)

    def unpack(self, blob):
        return json.loads(blob)

    def write(self, context, text):
        values = {"state": [*self.state(context), text], "input": text}
        for channel, value in values.items():
            row = [context, channel, self.pack(value)]
            self.database.execute("INSERT INTO blobs VALUES (?, ?, ?)", row)

    def newest(self, context, channel):
        query = "SELECT blob FROM blobs WHERE thread = ? AND channel = ? ORDER BY rowid"
        rows = self.database.execute(query, [context, channel]).fetchall()
        return self.unpack(rows[-1][0]) if rows else []

    def state(self, context):
        return self.newest(context, "state")

    def read(self, context):
        return self.state(context)


class OpaqueChannels(Channels):
    def pack(self, value):
        return bytes(byte ^ 0x80 for byte in json.dumps(value).encode())

    def unpack(self, blob):
        return json.loads(bytes(byte ^ 0x80 for byte in blob))


class ReadsBothChannels(Channels):
    def read(self, context):
        return [*self.state(context), self.newest(context, "input")]


class PlainBatch:
    """All the texts lie in one binary file."""

    def __init__(self, store, private):
        self.file = store / "batch.bin"

    def pack(self, data):
        return data

    def unpack(self, data):
        return data

    def load(self):
        return json.loads(self.unpack(self.file.read_bytes()[1:])) if self.file.exists() else []

    def write(self, context, text):
        notes = json.dumps([*self.load(), [context, text]]).encode()
        self.file.write_bytes(b"\xfe" + self.pack(notes))

    def read(self, context):
        return [text for owner, text in self.load() if owner == context]


class CompressedBatch(PlainBatch):
    """As under Snappy or LZ4, a repeat becomes a reference and all else stays legible."""

    RUN = 24

    def pack(self, data):
        packed, at = b"", 0
        while at < len(data):
            run = data[at : at + self.RUN]
            earlier = data.find(run, 0, at) if len(run) == self.RUN else -1
            packed += run[:1] if earlier < 0 else b"\xff" + earlier.to_bytes(4)
            at += 1 if earlier < 0 else self.RUN
        return packed

    def unpack(self, packed):
        data = b""
        while packed:
            if packed[0] == 0xFF:
                data += data[int.from_bytes(packed[1:5]) :][: self.RUN]
            else:
                data += packed[:1]
            packed = packed[5 if packed[0] == 0xFF else 1 :]
        return data


class CompressedSegments(CompressedBatch):
    """As in Parquet: a file for each process's writes, which quotes two of them whole."""

    def __init__(self, store, private):
        self.store, self.notes = store, []
        self.file = store / f"{len(list(store.iterdir())):03}.bin"

    def load(self):
        packed = (file.read_bytes().rpartition(b"\xfe")[0] for file in sorted(self.store.iterdir()))
        return [note for each in packed for note in json.loads(self.unpack(each))]

    def write(self, context, text):
        self.notes.append([context, text])
        bounds = json.dumps([min(self.notes), max(self.notes)]).encode()
        self.file.write_bytes(self.pack(json.dumps(self.notes).encode()) + b"\xfe" + bounds)
