"""Rows of a SQLite table."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

from memsuite_core.errors import suggest
from memsuite_core.sql import quoted
from memsuite_core.storage.interface import (
    Driver,
    Record,
    StorageAccess,
    StorageError,
    StorageKind,
    StorageMissing,
    changes,
)
from memsuite_core.storage.paths import CONTEXT, StoreFiles, pattern_for
from memsuite_core.storage.sqlite_table import Table
from memsuite_core.target.layout import Layout

_SIDE_FILES = ("-wal", "-journal", "-shm")


class SqliteDriver(Driver):
    fixed_columns = True

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert layout.path and layout.table
        self._files = StoreFiles(access.folder, layout.path)
        self._table = layout.table

    def load(self) -> list[Record]:
        files = [match for match in self._files.matches() if not match[0].endswith(_SIDE_FILES)]
        records, all_tables, found = [], [], False
        for file, file_owner in files:
            try:
                with closing(self._open_to_read(file)) as database:
                    tables = _tables(database)
                    all_tables += tables
                    for name, table_owner in self._matching(tables):
                        table, found = Table(database, name), True
                        self.key_fields, self.unique_fields = table.key, table.unique
                        records += [
                            Record(fields, (file, name), handle, file_owner or table_owner)
                            for handle, fields in table.rows()
                        ]
            except sqlite3.Error as error:
                raise StorageError(f"cannot read {file} as SQLite: {error}") from None
        if not found:
            hint = suggest(self._table, all_tables)
            raise StorageMissing("table", f"there is no table '{self._table}'. {hint}")
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        removed, added = changes(loaded, records)
        for place in dict.fromkeys(record.place for record in removed + added):
            assert isinstance(place, tuple)
            file, name = place
            try:
                with (
                    self._files.writable(file) as path,
                    closing(sqlite3.connect(path, isolation_level=None)) as database,
                ):
                    here = [[r for r in group if r.place == place] for group in (removed, added)]
                    _rewrite(database, name, *here)
            except (sqlite3.Error, OverflowError) as error:
                raise StorageError(f"SQLite would not take the edit: {error}") from None

    def _open_to_read(self, file: str) -> sqlite3.Connection:
        wal, journal, _ = (self._files.path(file + suffix) for suffix in _SIDE_FILES)
        # Where no log is pending, `immutable` keeps SQLite from making side files.
        pending = any(log.exists() and log.stat().st_size for log in (wal, journal))
        mode = "mode=ro" if pending else "immutable=1"
        return sqlite3.connect(f"{self._files.path(file).as_uri()}?{mode}", uri=True)

    def _matching(self, tables: list[str]) -> list[tuple[str, str | None]]:
        if CONTEXT not in self._table:
            return [(name, None) for name in tables if name.lower() == self._table.lower()]
        matches = map(pattern_for(self._table, ".").fullmatch, tables)
        return [(match[0], match["context"]) for match in matches if match]


def _tables(database: sqlite3.Connection) -> list[str]:
    return [n for (n,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def _rewrite(
    database: sqlite3.Connection, name: str, removed: list[Record], added: list[Record]
) -> None:
    """Triggers are lifted for the edit and put back: whoever holds the file can do the same."""
    database.execute("PRAGMA synchronous = OFF")
    database.execute("PRAGMA foreign_keys = OFF")
    database.execute("PRAGMA ignore_check_constraints = ON")
    database.execute("BEGIN")
    triggers = database.execute(
        "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name LIKE ?",
        [name],
    ).fetchall()
    for trigger, _ in triggers:
        database.execute(f"DROP TRIGGER {quoted(trigger)}")
    table = Table(database, name)
    for record in removed:
        table.delete(record)
    for record in added:
        table.insert(record)
    for _, definition in triggers:
        database.execute(definition)
    database.execute("COMMIT")


KIND = StorageKind(
    driver=SqliteDriver,
    required_keys=("path", "table", "content"),
    names_for_storage_order=("rowid", "_rowid_"),
)
