"""The rows of every table in one SQLite file, and the settings in its header."""

import sqlite3
from collections.abc import Sequence

from memsuite_core.storage.backends._sql import quoted
from memsuite_core.storage.backends.sqlite import sqlite_file
from memsuite_core.storage.backends.sqlite.table import SqliteTable
from memsuite_core.storage.interface import Record
from memsuite_core.storage.medium import Contents, Entry
from memsuite_core.storage.paths import StoreFiles
from memsuite_core.util import limits

_HEADER = ("pragma",)
_HEADER_SETTINGS = ("user_version", "application_id")


def load(files: StoreFiles, file: str, contents: Contents) -> None:
    with sqlite_file.reading(files, file) as database:
        for name in sqlite_file.data_tables(database):
            try:
                table = SqliteTable(database, name)
                rows, columns, key = table.rows(limits.INVENTORY_ROWS), table.columns, table.key
            except sqlite3.OperationalError:  # it needs an extension that only the store loads
                rows, columns, key = [], ["*"], ()
            contents.entries += [Entry("", file, (name,), at, row, key, True) for at, row in rows]
            if not rows:
                blank = dict.fromkeys(columns)
                contents.unread.append(Entry("", file, (name,), None, blank, is_row=True))
        header = {n: database.execute(f"PRAGMA {n}").fetchone()[0] for n in _HEADER_SETTINGS}
        if settings := {name: value for name, value in header.items() if value}:
            contents.entries.append(Entry("", file, _HEADER, None, settings, is_row=True))


def save(files: StoreFiles, file: str, removed: Sequence[Entry], added: Sequence[Entry]) -> None:
    with sqlite_file.editing(files, file) as database:
        for route in dict.fromkeys(entry.route for entry in [*removed, *added]):
            gone, new = ([e for e in group if e.route == route] for group in (removed, added))
            if route == _HEADER:
                for name in _HEADER_SETTINGS:
                    value = new[0].fields.get(name) if new else 0
                    database.execute(f"PRAGMA {name} = {value if isinstance(value, int) else 0}")
            else:
                records = ([Record(e.fields, handle=e.key) for e in each] for each in (gone, new))
                sqlite_file.rewrite(database, str(route[0]), *records)


def drop(files: StoreFiles, sample: Entry) -> None:
    with sqlite_file.editing(files, sample.name) as database:
        database.execute(f"DROP TABLE {quoted(str(sample.route[0]))}")
