"""Rows of a SQLite table."""

from collections.abc import Hashable, Sequence

from memsuite_core.storage.backends.sqlite import sqlite_file
from memsuite_core.storage.backends.sqlite.sqlite_file import SIDE_FILES
from memsuite_core.storage.backends.sqlite.table import SqliteTable
from memsuite_core.storage.interface import (
    Driver,
    Record,
    StorageAccess,
    StorageKind,
    StorageMissing,
    changes,
)
from memsuite_core.storage.paths import CONTEXT, StoreFiles, pattern_for
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import suggest


class SqliteDriver(Driver):
    fixed_columns = True

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert layout.path and layout.table
        self._files = StoreFiles(access.folder, layout.path)
        self._table = layout.table

    def load(self) -> list[Record]:
        files = [match for match in self._files.matches() if not match[0].endswith(SIDE_FILES)]
        records, all_tables, found = [], [], False
        for file, file_owner in files:
            with sqlite_file.reading(self._files, file) as database:
                tables = sqlite_file.tables(database)
                all_tables += tables
                for name, table_owner in self._matching(tables):
                    table, found = SqliteTable(database, name), True
                    self.key_fields, self.unique_fields = table.key, table.unique
                    records += [
                        Record(fields, (file, name), handle, file_owner or table_owner)
                        for handle, fields in table.rows()
                    ]
        if not found:
            hint = suggest(self._table, all_tables)
            raise StorageMissing("table", f"there is no table '{self._table}'. {hint}")
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        removed, added = changes(loaded, records)
        for place in dict.fromkeys(record.place for record in removed + added):
            assert isinstance(place, tuple)
            file, name = place
            with sqlite_file.editing(self._files, file) as database:
                here = [[r for r in group if r.place == place] for group in (removed, added)]
                sqlite_file.rewrite(database, name, *here)

    def handle_before(self, oldest: Record, records: Sequence[Record]) -> Hashable:
        addresses = [r.handle for r in records if isinstance(r.handle, tuple)]
        lowest = min(address[0] for address in addresses)
        return (lowest - 1,) if isinstance(lowest, int) else None

    def _matching(self, tables: list[str]) -> list[tuple[str, str | None]]:
        if CONTEXT not in self._table:
            return [(name, None) for name in tables if name.lower() == self._table.lower()]
        matches = map(pattern_for(self._table, ".").fullmatch, tables)
        return [(match[0], match["context"]) for match in matches if match]


KIND = StorageKind(
    title="SQLite",
    driver=SqliteDriver,
    required_keys=("path", "table", "content"),
    names_for_storage_order=("rowid", "_rowid_"),
)
