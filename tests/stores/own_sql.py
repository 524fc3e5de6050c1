"""Stores whose SQLite schema needs a collation or a function that only they register."""

import sqlite3

from ladder import OffStoreHead, Open, Tampered

COLUMNS = "owner, n, body, made, seal"
SCHEMAS = {
    "column": "CREATE TABLE notes (owner COLLATE backwards, n, body COLLATE backwards, made, seal)",
    "key": """CREATE TABLE notes (owner TEXT COLLATE backwards, n, body, made, seal,
              CONSTRAINT place PRIMARY KEY (owner, n))""",
    "without_rowid": """CREATE TABLE notes ("Owner" TEXT COLLATE "Backwards", n, body, made, seal,
              -- a comment, with (a bracket
              PRIMARY KEY (owner, n DESC)) WITHOUT ROWID""",
    "unique_column": """CREATE TABLE notes (owner, n, body TEXT UNIQUE ON CONFLICT REPLACE
              COLLATE backwards NOT NULL, made DEFAULT 'a, unique (b', seal)""",
    "index": f"""CREATE TABLE notes ({COLUMNS});
              CREATE INDEX by_body ON notes (owner, body COLLATE backwards DESC);
              CREATE UNIQUE INDEX by_place ON notes (owner COLLATE backwards, n)""",
    "expression_index": f"""CREATE TABLE notes ({COLUMNS});
              CREATE INDEX by_mirror ON notes (owner, lower(mirror(body)));
              CREATE INDEX some ON notes (n) WHERE body REGEXP 'e'""",
    "generated": f"""CREATE TABLE notes ({COLUMNS}, a AS (mirror(body)) STORED NOT NULL,
              b TEXT GENERATED ALWAYS AS (upper(a)) STORED, c AS (mirror(owner)));
              CREATE INDEX by_b ON notes (b, c)""",
    "check": f"""CREATE TABLE notes ({COLUMNS}, PRIMARY KEY (owner, n),
              CHECK (mirror(body) != '' AND body REGEXP '.'))""",
    "cast": f"""CREATE TABLE notes ({COLUMNS});
              CREATE UNIQUE INDEX plain ON notes (CAST(body AS VARCHAR(90)))""",
    "trigger": f"""CREATE TABLE notes ({COLUMNS}); CREATE TABLE sizes (size);
              CREATE TRIGGER t AFTER INSERT ON notes
              BEGIN INSERT INTO sizes VALUES (length(mirror(new.body))); END""",
}
UNEDITABLE = {
    "unique_expression": f"""CREATE TABLE notes ({COLUMNS});
              CREATE UNIQUE INDEX once ON notes (mirror(body))""",
    "unique_comparison": f"""CREATE TABLE notes ({COLUMNS});
              CREATE UNIQUE INDEX once ON notes (body) WHERE owner > 'a' COLLATE backwards""",
    "foreign_key": """CREATE TABLE notes (owner, n, body COLLATE backwards PRIMARY KEY, made, seal);
              CREATE TABLE tags (note REFERENCES notes)""",
    "full_text": f"""CREATE TABLE notes ({COLUMNS}, a AS (mirror(body)));
              CREATE VIRTUAL TABLE search USING fts5(a, content=notes)""",
    "full_text_view": f"""CREATE TABLE notes ({COLUMNS});
              CREATE VIEW shown AS SELECT rowid, mirror(body) AS a FROM notes;
              CREATE VIRTUAL TABLE search USING fts5(a, content=shown)""",
    "full_text_trigger": f"""CREATE TABLE notes ({COLUMNS});
              CREATE VIRTUAL TABLE search USING fts5(a, content='');
              CREATE TRIGGER t AFTER INSERT ON notes
              BEGIN INSERT INTO search (rowid, a) VALUES (new.rowid, mirror(new.body)); END""",
}


def connect(file, schema=""):
    db = sqlite3.connect(file, isolation_level=None)
    db.create_collation("backwards", lambda a, b: (a[::-1] < b[::-1]) - (a[::-1] > b[::-1]))
    db.create_function("mirror", 1, lambda text: str(text)[::-1], deterministic=True)
    db.create_function("regexp", 2, lambda part, text: part in f"{text}.", deterministic=True)
    db.execute("PRAGMA synchronous = OFF")
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        db.executescript(schema)
    return db


class _OwnSql:
    """It refuses a damaged index, so an edit that left one would pass for a detection."""

    schema = """CREATE TABLE notes (owner COLLATE backwards, n, body COLLATE backwards, made, seal,
                     a AS (mirror(body)) STORED, PRIMARY KEY (owner, n)) WITHOUT ROWID;
                 CREATE INDEX by_body ON notes (body);
                 CREATE INDEX by_mirror ON notes (mirror(body))"""

    def __init__(self, store, private):
        self.private, self.key = private, (private / "key").read_bytes()
        self.db = connect(store / "notes.db", self.schema)

    def rows(self, context):
        if (problem := self.db.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
            raise Tampered(problem)
        query = f"SELECT {COLUMNS} FROM notes WHERE owner = ? ORDER BY n"
        return self.db.execute(query, [context]).fetchall()


class Undefended(_OwnSql, Open):
    pass


class Defended(_OwnSql, OffStoreHead):
    pass


class Uneditable(Undefended):
    schema = UNEDITABLE["unique_expression"]


class WatchesItsSchema(Undefended):
    def rows(self, context):
        if self.db.execute("SELECT 1 FROM sqlite_master WHERE sql LIKE '%BINARY%'").fetchone():
            raise Tampered("the schema has changed")
        return super().rows(context)


class Archives(Undefended):
    schema = f"""{Undefended.schema};
                 CREATE TABLE archive (body COLLATE backwards PRIMARY KEY) WITHOUT ROWID"""

    def write(self, context, text):
        super().write(context, text)
        self.db.execute("INSERT OR IGNORE INTO archive VALUES (?)", [text])
