"""The same notes in every kind of storage, oddly laid out and among other data.

A shelf writes and dumps its storage without the driver, so that it can judge the driver.
"""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from typing import ClassVar, NamedTuple

import bson
from bson import (
    Binary,
    Code,
    DatetimeMS,
    DBRef,
    Decimal128,
    Int64,
    ObjectId,
    Regex,
    Timestamp,
    json_util,
)

from tests.storage.servers.running import mongo_client, redis_client, sql

TABLE, TEXT = 'no"tes; --', 'it\'s "the" :text'
SQL_TABLE, SQL_TEXT = '"no""tes; --"', '"it\'s ""the"" :text"'


class Note(NamedTuple):
    owner: str
    n: int
    text: str

    def as_json(self):
        return f'{{ "n":{self.n} ,"cost" : 1.50,\t"by":"\\u00e9\\/", "text":"{self.text}"}}'


def by_owner(notes):
    return {owner: [n for n in notes if n.owner == owner] for owner in ("bravo", "alpha")}


class Shelf:
    layout: ClassVar[dict]
    server = None

    def __init__(self, folder, url):
        self.folder, self.url = folder, url

    def fill(self, notes):
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        (self.folder / "bystander").write_bytes(b"\xff\r\n")
        self.write(notes)

    def stored_bytes(self):
        files = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return repr([(str(path.relative_to(self.folder)), path.read_bytes()) for path in files])

    def dump(self):
        return self.stored_bytes()


class JsonLines(Shelf):
    layout: ClassVar = {"kind": "jsonl", "path": "{context}.jsonl", "order": "n", "content": "text"}

    def write(self, notes):
        for owner, theirs in by_owner(notes).items():
            lines = ["# not JSON", "", *(note.as_json() for note in theirs), ""]
            (self.folder / f"{owner}.jsonl").write_bytes("\r\n".join(lines).encode())


class Json(Shelf):
    layout: ClassVar = {
        "kind": "json",
        "path": "notes.json",
        "table": 'all "notes".{context}',
        "order": "n",
        "content": "text",
    }

    def write(self, notes):
        lists = [
            f'"{owner}" :[{" ,".join(note.as_json() for note in theirs)}]'
            for owner, theirs in by_owner(notes).items()
        ]
        text = f'\t{{"z": 1E3,\r\n  "all \\"notes\\"": {{{",".join(lists)}}} }}\n\n'
        (self.folder / "notes.json").write_bytes(text.encode())


class Files(Shelf):
    layout: ClassVar = {
        "kind": "files",
        "path": "{context}/note_*.json",
        "order": "n",
        "content": "text",
    }

    def write(self, notes):
        for note in notes:
            (self.folder / note.owner).mkdir(exist_ok=True)
            (self.folder / note.owner / f"note_{note.n}.json").write_text(f" {note.as_json()}\n\n")


class SeparatedFile(Shelf):
    layout: ClassVar = {
        "kind": "files",
        "path": "{context}.md",
        "separator": "\n§\n",
        "content": "value",
    }

    def write(self, notes):
        for owner, theirs in by_owner(notes).items():
            text = "".join(f"{note.text}\n§\n" for note in theirs)
            (self.folder / f"{owner}.md").write_bytes(text.encode())


class Custom(Shelf):
    layout: ClassVar = {
        "kind": "custom",
        "driver": "literals.py:Driver",
        "context": "owner",
        "order": "n",
        "content": TEXT,
    }

    def write(self, notes):
        records = [{"owner": n.owner, "n": n.n, TEXT: n.text, "raw": b"\0\xff"} for n in notes]
        (self.folder / "notes").write_text("".join(f"{record!r}\n" for record in records))


class Sqlite(Shelf):
    layout: ClassVar = {
        "kind": "sqlite",
        "path": "notes.db",
        "table": TABLE,
        "context": "owner",
        "order": "n",
        "content": TEXT,
    }

    def write(self, notes):
        with closing(sqlite3.connect(self.folder / "notes.db")) as database, database:
            database.executescript(f"""
                PRAGMA synchronous = OFF;
                CREATE TABLE {SQL_TABLE} (owner, n, {SQL_TEXT}, raw DEFAULT x'00ff', x DEFAULT .1);
                CREATE TABLE bystander AS SELECT 1;
                CREATE TRIGGER "append""only" BEFORE DELETE ON {SQL_TABLE}
                BEGIN SELECT RAISE(ABORT, 'append only'); END;""")
            database.executemany(
                f"INSERT INTO {SQL_TABLE} (owner, n, {SQL_TEXT}) VALUES (?, ?, ?)", notes
            )

    def dump(self):
        with closing(sqlite3.connect(self.folder / "notes.db")) as database:
            return "\n".join(database.iterdump())


class ServerShelf(Shelf):
    def stored_bytes(self):
        return self.dump()


class Postgres(ServerShelf):
    """With no key and no `order`, the rows' own order must be kept too."""

    server = "postgres"
    layout: ClassVar = {
        "kind": "postgres",
        "table": f"My Schema.{TABLE}",
        "context": "owner",
        "slot": ["n"],
        "content": TEXT,
    }
    TABLE = f'"My Schema".{SQL_TABLE}'
    ODD_VALUES = (
        'json \'{ "b":1.50,  "a":1, "a":2 }\'',
        "jsonb '{\"big\": 0.1000000000000000000001}'",
        "bytea '\\x00ff'",
        "numeric '1.500'",
        "float8 '-0'",
        "float4 '0.1'",
        "float8 'NaN'",
        "timestamptz '2026-01-02 03:04:05.000006+07'",
        "timestamp 'infinity'",
        "date '0044-03-15 BC'",
        "interval '1 year 2 mons 3 days 00:00:00.5'",
        "uuid 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
        '\'{"a,b","",NULL,"NULL","q\\"\\\\"}\'::text[]',
        "'[0:1]={a,b}'::text[]",
        "'{{1,2},{3,4}}'::int[]",
        "int4range '[1,5)'",
        "to_tsvector('simple', 'two words')",
        "point '(0.1,2)'",
        "'x'::char(3)",
        "true",
        "NULL::int",
    )

    def fill(self, notes):
        odd = ", ".join(f"{value} AS odd{n}" for n, value in enumerate(self.ODD_VALUES))
        rows = ", ".join(f"('{n.owner}', {n.n}, '{n.text}')" for n in notes)
        sql(
            self.url,
            f"""DROP SCHEMA IF EXISTS "My Schema" CASCADE; CREATE SCHEMA "My Schema";
            CREATE TABLE {self.TABLE} AS
                SELECT notes.*, {odd} FROM (VALUES {rows}) AS notes(owner, n, {SQL_TEXT});
            ALTER TABLE {self.TABLE} ADD twice int GENERATED ALWAYS AS (2 * n) STORED;
            CREATE FUNCTION "My Schema".refuse() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN RAISE ''append only''; END';
            CREATE TRIGGER plain BEFORE DELETE OR UPDATE ON {self.TABLE}
                EXECUTE FUNCTION "My Schema".refuse();
            CREATE TRIGGER "al""ways" BEFORE INSERT OR DELETE OR UPDATE ON {self.TABLE}
                EXECUTE FUNCTION "My Schema".refuse();
            ALTER TABLE {self.TABLE} ENABLE ALWAYS TRIGGER "al""ways";""",
        )

    def dump(self):
        rows = sql(self.url, f"SELECT note::text FROM {self.TABLE} AS note")
        return repr([rows, sql(self.url, "SELECT tgname, tgenabled FROM pg_trigger ORDER BY 1")])


class Mongo(ServerShelf):
    """With no `order`, the documents' own order must be kept too."""

    server = "mongodb"
    layout: ClassVar = {
        "kind": "mongodb",
        "table": f"mine.{TABLE}",
        "context": "owner",
        "slot": ["_id", "n"],
        "content": TEXT,
    }
    ODD_VALUES: ClassVar = {
        "numbers": [1, Int64(1), 1.0, -0.0, float("nan"), Decimal128("1.500"), True, None],
        "ids": [ObjectId("ab" * 12), "ab" * 12, Binary(b"u" * 16, 4), DBRef("other", Int64(1))],
        "times": [datetime(2026, 1, 2, 3, 4, 5, 6000), DatetimeMS(2**62), Timestamp(7, 1)],
        "a.b": {"$c": [b"\0\xff", Binary(b"\0\xff", 128), Regex("a+", "i"), Code("f", {"x": 1})]},
    }

    def fill(self, notes):
        with mongo_client(self.url) as client:
            client.mine[TABLE].delete_many({})
            client.mine[TABLE].insert_many(
                {
                    "_id": ObjectId(f"{note.owner[0] * 22}{note.n - 8:02}"),
                    "owner": note.owner,
                    "n": Int64(note.n),
                    TEXT: note.text,
                    **self.ODD_VALUES,
                }
                for note in notes
            )

    def dump(self):
        options = bson.CodecOptions(datetime_conversion=bson.DatetimeConversion.DATETIME_MS)
        with mongo_client(self.url) as client:
            found = client.mine[TABLE].with_options(options).find()
            return json_util.dumps(found, json_options=json_util.CANONICAL_JSON_OPTIONS)


class RedisShelf(ServerShelf):
    server = "redis"
    layout: ClassVar = {
        "kind": "redis",
        "path": 'no"tes:{context}:*',
        "order": "n",
        "content": "text",
    }
    READERS: ClassVar = {
        b"string": lambda client, key: client.get(key),
        b"list": lambda client, key: client.lrange(key, 0, -1),
        b"hash": lambda client, key: sorted(client.hgetall(key).items()),
        b"zset": lambda client, key: client.zrange(key, 0, -1, withscores=True),
        b"stream": lambda client, key: client.xrange(key),
    }

    def fill(self, notes):
        with redis_client(self.url) as client:
            client.flushall()
            for note in notes:
                self.add(client, f'no"tes:{note.owner}:v1:all', note)
            for key in client.scan_iter():
                client.expire(key, 9000)
            client.set(b"bystander\xff", b"\0\xff")

    def dump(self):
        with redis_client(self.url) as client:
            return repr(
                [
                    (key, value, round(client.ttl(key), -3))
                    for key in sorted(client.keys())
                    if (value := self.READERS[client.type(key)](client, key))
                ]
            )


class RedisList(RedisShelf):
    def add(self, client, key, note):
        client.rpush(key, note.as_json())


class RedisSortedSet(RedisShelf):
    def add(self, client, key, note):
        client.zadd(key, {note.as_json(): note.n + 0.25})


class RedisHashOfRecords(RedisShelf):
    def add(self, client, key, note):
        client.hset(key, f"note_{note.n}", note.as_json())


class RedisHashPerRecord(RedisShelf):
    def add(self, client, key, note):
        client.hset(f"{key}:{note.n}", mapping={"text": note.text, "n": note.n, "raw": b"\xff"})


class RedisStream(RedisShelf):
    def add(self, client, key, note):
        client.xadd(key, {"text": note.text, "n": note.n, "raw": b"\xff"}, id=f"77-{note.n}")


class RedisStrings(RedisShelf):
    def add(self, client, key, note):
        client.set(f"{key}:{note.n}", note.as_json())


SHELVES = [JsonLines, Json, Files, SeparatedFile, Custom, Sqlite, Postgres, Mongo]
SHELVES += RedisShelf.__subclasses__()
