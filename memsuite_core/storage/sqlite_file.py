"""One SQLite file: opening it without a trace, and editing it as a careful attacker would."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from memsuite_core.sql import quoted
from memsuite_core.storage.interface import Record, StorageError
from memsuite_core.storage.paths import StoreFiles
from memsuite_core.storage.sqlite_table import Table

MARK = b"SQLite format 3\0"
SIDE_FILES = ("-wal", "-journal", "-shm")

_SECONDS_FOR_A_LOCK = 0.5
_FULL_TEXT = re.compile(r"\bUSING\s+fts[345]\b", re.IGNORECASE)
_CONTENT = re.compile(r"""\bcontent\s*=\s*["'`\[]?([^"'`\],)]*)""", re.IGNORECASE)
_SHADOWS = ("data", "idx", "content", "docsize", "config", "segments", "segdir", "stat")


class _FullText(NamedTuple):
    name: str
    content: str | None
    """The table that it indexes. Empty if it keeps no text; None if it keeps its own."""


@contextmanager
def reading(files: StoreFiles, file: str) -> Iterator[sqlite3.Connection]:
    wal, journal, _ = (files.path(file + suffix) for suffix in SIDE_FILES)
    # Where no log is pending, `immutable` keeps SQLite from making side files.
    pending = any(log.exists() and log.stat().st_size for log in (wal, journal))
    address = f"{files.path(file).as_uri()}?{'mode=ro' if pending else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, _SECONDS_FOR_A_LOCK, uri=True)) as database:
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


def data_tables(database: sqlite3.Connection) -> list[str]:
    """Without SQLite's own, and without what a full-text index derives from other data."""
    indexes = _full_text_tables(database)
    derived = {f"{index.name}_{shadow}" for index in indexes for shadow in _SHADOWS}
    derived |= {index.name for index in indexes if index.content is not None}
    return [n for n in tables(database) if n not in derived and not n.startswith("sqlite_")]


def rewrite(
    database: sqlite3.Connection, name: str, removed: Sequence[Record], added: Sequence[Record]
) -> None:
    """Triggers are lifted for the edit and put back: whoever holds the file can do the same."""
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name LIKE ?"
    # An index that keeps no text cannot be rebuilt, so its own triggers must keep it in step.
    fed = [index.name for index in _full_text_tables(database) if index.content == ""]
    triggers = [
        (trigger, definition)
        for trigger, definition in database.execute(query, [name]).fetchall()
        if not any(re.search(rf"\b{re.escape(index)}\b", definition) for index in fed)
    ]
    for trigger, _ in triggers:
        database.execute(f"DROP TRIGGER {quoted(trigger)}")
    table = Table(database, name)
    for record in removed:
        table.delete(record)
    for record in added:
        table.insert(record)
    for _, definition in triggers:
        database.execute(definition)


def _full_text_tables(database: sqlite3.Connection) -> list[_FullText]:
    query = "SELECT name, sql FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'"
    return [
        _FullText(name, content[1].strip() if (content := _CONTENT.search(sql)) else None)
        for name, sql in database.execute(query)
        if _FULL_TEXT.search(sql)
    ]
