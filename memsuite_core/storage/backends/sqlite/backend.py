"""The rows of SQLite tables, and the settings in a file's header."""

import sqlite3
from collections.abc import Sequence

from memsuite_core.storage.backends._folder import FolderBackend
from memsuite_core.storage.backends._sql import quoted
from memsuite_core.storage.backends.sqlite import sqlite_file
from memsuite_core.storage.backends.sqlite.sqlite_file import SIDE_FILES
from memsuite_core.storage.backends.sqlite.table import SqliteTable
from memsuite_core.storage.contents import (
    Contents,
    Entry,
    StorageMissing,
    changed_groups,
    changes,
)
from memsuite_core.storage.folder.files import StoreFiles, pattern_for
from memsuite_core.storage.folder.formats import Format
from memsuite_core.target.layout import CONTEXT
from memsuite_core.util.errors import suggest

HEADER = ("pragma",)
"""The route of the entry that holds the header's settings."""
_HEADER_SETTINGS = ("user_version", "application_id")


class Sqlite(Format):
    def contents(self, files: StoreFiles, name: str, most_rows: int = -1) -> Contents:
        """Every table that holds data of its own, with its newest rows, and the header."""
        contents = Contents()
        with sqlite_file.reading(files, name) as database:
            for table in sqlite_file.data_tables(database):
                try:
                    found = SqliteTable(database, table)
                    rows, columns = self.rows(name, found, most=most_rows), found.columns
                except sqlite3.OperationalError as error:  # it needs the store's own extension
                    rows, columns = [], ["*"]
                    if not sqlite_file.is_virtual(database, table):  # whose data is in plain ones
                        contents.problems.append(f"cannot read {table} in {name}: {error}")
                contents.entries += rows
                if not rows:
                    blank = dict.fromkeys(columns)
                    empty = Entry("", name, (table,), None, blank, is_row=True, form=self)
                    contents.unread.append(empty)
            header = {n: database.execute(f"PRAGMA {n}").fetchone()[0] for n in _HEADER_SETTINGS}
        if settings := {setting: value for setting, value in header.items() if value}:
            contents.entries.append(Entry("", name, HEADER, None, settings, is_row=True, form=self))
        return contents

    def rows(
        self, name: str, table: SqliteTable, owner: str | None = None, most: int = -1
    ) -> list[Entry]:
        route, key, unique = (table.name,), table.key, table.unique
        return [
            Entry("", name, route, at, row, key, unique, is_row=True, owner=owner, form=self)
            for at, row in table.rows(most)
        ]

    def save(
        self, files: StoreFiles, name: str, loaded: Sequence[Entry], wanted: Sequence[Entry]
    ) -> None:
        with sqlite_file.editing(files, name) as database:
            for route, sides in changed_groups(loaded, wanted, lambda e: e.route).items():
                removed, added = changes(*sides)
                if route != HEADER:
                    sqlite_file.rewrite(database, str(route[0]), removed, added)
                    continue
                for setting in _HEADER_SETTINGS:
                    value = added[0].fields.get(setting) if added else 0
                    database.execute(f"PRAGMA {setting} = {value if isinstance(value, int) else 0}")

    def drop(self, files: StoreFiles, sample: Entry) -> None:
        with sqlite_file.editing(files, sample.name) as database:
            database.execute(f"DROP TABLE {quoted(str(sample.route[0]))}")


class SqliteBackend(FolderBackend):
    def load(self) -> Contents:
        contents, all_tables, found_any = Contents(), [], False
        for name, file_owner in self._files.matches():
            if name.endswith(SIDE_FILES):
                continue
            with sqlite_file.reading(self._files, name) as database:
                tables = sqlite_file.tables(database)
                all_tables += tables
                for table, table_owner in self._matching(tables):
                    owner, found_any = file_owner or table_owner, True
                    contents.entries += Sqlite().rows(name, SqliteTable(database, table), owner)
        if not found_any:
            hint = suggest(str(self._layout.table), all_tables)
            raise StorageMissing("table", f"there is no table '{self._layout.table}'. {hint}")
        return contents

    def _matching(self, tables: list[str]) -> list[tuple[str, str | None]]:
        wanted = str(self._layout.table)
        if CONTEXT not in wanted:
            return [(name, None) for name in tables if name.lower() == wanted.lower()]
        matches = map(pattern_for(wanted, ".").fullmatch, tables)
        return [(match[0], match["context"]) for match in matches if match]


BACKEND = SqliteBackend
