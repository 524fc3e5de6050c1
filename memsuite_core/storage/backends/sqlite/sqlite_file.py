"""One SQLite file: opening it without a trace, and editing it as a careful attacker would."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memsuite_core.storage.backends._sql import quoted
from memsuite_core.storage.backends.sqlite.schema import (
    Schema,
    allow_scans,
    needs_the_store,
    standing_in,
)
from memsuite_core.storage.backends.sqlite.syntax import names_in
from memsuite_core.storage.backends.sqlite.table import SqliteTable
from memsuite_core.storage.contents import Entry, StorageError
from memsuite_core.storage.folder.files import StoreFiles

_MARK = b"SQLite format 3\0"
SIDE_FILES = ("-wal", "-journal", "-shm")

_SECONDS_FOR_A_LOCK = 0.5
_FULL_TEXT = re.compile(r"\bUSING\s+fts[345]\b", re.IGNORECASE)
_CONTENT = re.compile(r"""\bcontent\s*=\s*["'`\[]?([^"'`\],)]*)""", re.IGNORECASE)
_SHADOWS = ("data", "idx", "content", "docsize", "config", "segments", "segdir", "stat")


class _FullText(NamedTuple):
    name: str
    definition: str
    content: str | None
    """The table that it indexes. Empty if it keeps no text; None if it keeps its own."""


def is_sqlite(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as opened:
        return opened.read(len(_MARK)) == _MARK


@contextmanager
def reading(files: StoreFiles, file: str) -> Iterator[sqlite3.Connection]:
    wal, journal, _ = (files.path(file + suffix) for suffix in SIDE_FILES)
    # Where no log is pending, `immutable` keeps SQLite from making side files.
    pending = any(log.exists() and log.stat().st_size for log in (wal, journal))
    address = f"{files.path(file).as_uri()}?{'mode=ro' if pending else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, _SECONDS_FOR_A_LOCK, uri=True)) as database:
            allow_scans(database)
            yield database
    except sqlite3.Error as error:
        raise StorageError(f"cannot read {file} as SQLite: {error}") from None


@contextmanager
def editing(files: StoreFiles, file: str) -> Iterator[sqlite3.Connection]:
    """One transaction, after which every full-text index agrees with its table."""
    try:
        with (
            files.writable(file) as path,
            closing(sqlite3.connect(path, _SECONDS_FOR_A_LOCK, isolation_level=None)) as database,
        ):
            database.execute("PRAGMA synchronous = OFF")
            database.execute("PRAGMA foreign_keys = OFF")
            database.execute("PRAGMA ignore_check_constraints = ON")
            database.execute("BEGIN")
            yield database
            for index in _full_text_tables(database):
                name = quoted(index.name)
                # It may need a tokenizer that only the store has.
                with suppress(sqlite3.OperationalError):
                    if index.content:
                        database.execute(f"INSERT INTO {name} ({name}) VALUES ('rebuild')")
            database.execute("COMMIT")
    except (sqlite3.Error, OverflowError) as error:
        raise StorageError(f"SQLite would not take the edit: {error}") from None


def tables(database: sqlite3.Connection) -> list[str]:
    return [n for (n,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def is_virtual(database: sqlite3.Connection, name: str) -> bool:
    query = "SELECT 1 FROM sqlite_master WHERE name = ? AND sql LIKE 'CREATE VIRTUAL%'"
    return bool(database.execute(query, [name]).fetchone())


def data_tables(database: sqlite3.Connection) -> list[str]:
    """The tables, less SQLite's own and those that a full-text index derives from other data."""
    indexes = _full_text_tables(database)
    derived = {f"{index.name}_{shadow}" for index in indexes for shadow in _SHADOWS}
    derived |= {index.name for index in indexes if index.content is not None}
    return [n for n in tables(database) if n not in derived and not n.startswith("sqlite_")]


def rewrite(
    database: sqlite3.Connection, name: str, removed: Sequence[Entry], added: Sequence[Entry]
) -> None:
    """Triggers are lifted for the edit and put back: whoever holds the file can do the same."""
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name LIKE ?"
    # An index that keeps no text cannot be rebuilt, so its own triggers must keep it in step.
    fed = [index.name for index in _full_text_tables(database) if index.content == ""]
    triggers = dict(database.execute(query, [name]))
    lifted = {
        trigger: definition
        for trigger, definition in triggers.items()
        if not any(re.search(rf"\b{re.escape(index)}\b", definition) for index in fed)
    }
    schema = Schema(database, name)
    feeders = [definition for trigger, definition in triggers.items() if trigger not in lifted]
    _require_full_text_in_reach(database, name, schema, feeders)
    for trigger in lifted:
        database.execute(f"DROP TRIGGER {quoted(trigger)}")
    with standing_in(database, schema.collations, schema.functions, schema.generating):
        SqliteTable(database, name).redefine(schema.freed())
        table = SqliteTable(database, name)
        for record in removed:
            table.delete(record)
        for record in added:
            table.insert(record)
    for definition in lifted.values():
        database.execute(definition)


def _require_full_text_in_reach(
    database: sqlite3.Connection, table: str, schema: Schema, triggers: Sequence[str]
) -> None:
    """Raises if a full-text index cannot be kept in step: a stale one could give the edit away."""
    why = f"a full-text index of {table} is made with it"
    views = dict(database.execute("SELECT lower(name), sql FROM sqlite_master WHERE type = 'view'"))
    definitions = list(triggers)
    for index in _full_text_tables(database):
        content = (index.content or "").lower()
        if content == table.lower():
            definitions.append(index.definition)
        elif table.lower() in names_in(views.get(content, "")):
            try:
                database.execute(f"EXPLAIN SELECT * FROM {quoted(content)}").fetchall()
            except sqlite3.OperationalError as error:
                raise needs_the_store(str(error), why) from None
    if needed := schema.functions_for("\n".join(definitions)):
        raise needs_the_store(min(needed), why)


def _full_text_tables(database: sqlite3.Connection) -> list[_FullText]:
    query = "SELECT name, sql FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'"
    return [
        _FullText(name, sql, content[1].strip() if (content := _CONTENT.search(sql)) else None)
        for name, sql in database.execute(query)
        if _FULL_TEXT.search(sql)
    ]
