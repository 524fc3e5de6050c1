"""One SQLite table: what the schema says of it, and the statements that change its rows."""

import re
import sqlite3
from collections.abc import Mapping
from typing import Any

from memsuite_core.storage.backends._sql import quoted
from memsuite_core.storage.backends.sqlite.syntax import names_in
from memsuite_core.storage.contents import Entry

_UNIQUE = re.compile(
    r"""(?P<quoted> "[^"]*" | '[^']*' | `[^`]*` | \[[^\]]*\] )
      | (?: , \s* (?:CONSTRAINT \s+ \S+ \s+)? UNIQUE \s* \( [^)]* \) | \b UNIQUE \b )
        (?: \s* ON \s+ CONFLICT \s+ \w+ )?""",
    re.IGNORECASE | re.VERBOSE,
)
_PRIMARY_KEY = re.compile(
    r"""(?P<quoted> "[^"]*" | '[^']*' | `[^`]*` | \[[^\]]*\] )
      | (?: , \s* (?:CONSTRAINT \s+ \S+ \s+)? PRIMARY \s+ KEY \s* \( [^)]* \)
          | \b PRIMARY \s+ KEY (?: \s+ (?:ASC|DESC) \b )? )
        (?: \s* ON \s+ CONFLICT \s+ \w+ )? (?: \s* AUTOINCREMENT )?
      | (?: , \s* )? \b WITHOUT \s+ ROWID (?: \s* , )?""",
    re.IGNORECASE | re.VERBOSE,
)


class SqliteTable:
    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database = database
        self.name = name
        self._quoted = quoted(name)
        info = database.execute(
            "SELECT name, type, pk FROM pragma_table_info(?)", [name]
        ).fetchall()
        self.columns: list[str] = [column for column, _, _ in info]
        self.key = tuple(column for column, _, position in info if position)
        self.unique = self._unique_columns()
        try:
            database.execute(f"SELECT _rowid_ FROM {self._quoted} LIMIT 0")
        except sqlite3.OperationalError:
            self._address = [quoted(column) for column in self.key]
            self._has_own_rowid = False
        else:
            self._address = ["_rowid_"]
            key_types = [kind.upper() for _, kind, position in info if position]
            self._has_own_rowid = key_types != ["INTEGER"]  # such a key is the rowid

    def rows(self, newest: int = -1) -> list[tuple[tuple[Any, ...], dict[str, Any]]]:
        address = ", ".join(self._address)
        columns = ", ".join(map(quoted, self.columns))
        backwards = ", ".join(f"{column} DESC" for column in self._address)
        query = f"SELECT {address}, {columns} FROM {self._quoted} ORDER BY {backwards} LIMIT ?"
        split = len(self._address)
        return [
            (row[:split], dict(zip(self.columns, row[split:], strict=True)))
            for row in reversed(self._database.execute(query, [newest]).fetchall())
        ]

    def delete(self, record: Entry) -> None:
        self._database.execute(f"DELETE FROM {self._quoted} WHERE {self._at()}", _handle(record))

    def insert(self, record: Entry) -> None:
        values = {quoted(c): record.fields[c] for c in self.columns if c in record.fields}
        if self._has_own_rowid and record.key is not None:
            query = f"SELECT 1 FROM {self._quoted} WHERE {self._at()}"
            if not self._database.execute(query, _handle(record)).fetchone():
                values["_rowid_"] = _handle(record)[0]
        marks = ", ".join("?" * len(values))
        statement = f"INSERT OR ABORT INTO {self._quoted} ({', '.join(values)}) VALUES ({marks})"
        for constraints in (_UNIQUE, _PRIMARY_KEY, None):
            try:
                self._database.execute(statement, list(values.values()))
            except sqlite3.IntegrityError as error:
                if not constraints or "UNIQUE" not in str(error):
                    raise
                self._lift(constraints)
            else:
                return

    def redefine(self, definitions: Mapping[str, str]) -> None:
        """Give the table, or some of its indexes, these definitions. The rows stay."""
        if self.name in definitions:
            self._remake(self._definitions() | dict(definitions))
            return
        for index, definition in definitions.items():
            self._database.execute(f"DROP INDEX {quoted(index)}")
            self._database.execute(definition)

    def _lift(self, constraints: re.Pattern[str]) -> None:
        """Makes the table again without these constraints, as whoever holds the file could."""
        self._remake(
            {
                name: constraints.sub(lambda found: found["quoted"] or " ", definition)
                for name, definition in self._definitions().items()
            }
        )

    def _definitions(self) -> dict[str, str]:
        """The table's own first, then those of its indexes and triggers."""
        # Triggers have names of their own, which a table or an index may share.
        query = """SELECT CASE type WHEN 'trigger' THEN char(0) || name ELSE name END, sql
                   FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND sql NOT NULL
                   ORDER BY type != 'table', rowid"""
        return dict(self._database.execute(query, [self.name]))

    def _remake(self, definitions: Mapping[str, str]) -> None:
        execute = self._database.execute
        table, *others = definitions.values()
        names = ["_rowid_"] * self._has_own_rowid + list(map(quoted, self.columns))
        columns, marks = ", ".join(names), ", ".join("?" * len(names))
        rows = execute(f"SELECT {columns} FROM {self._quoted}").fetchall()
        counters = []
        if "autoincrement" in names_in(table):
            query = "SELECT name, seq FROM sqlite_sequence WHERE name = ?"
            counters = execute(query, [self.name]).fetchall()
        execute(f"DROP TABLE {self._quoted}")
        execute(table)
        for counter in counters:
            execute("INSERT INTO sqlite_sequence VALUES (?, ?)", counter)
        self._database.executemany(f"INSERT INTO {self._quoted} ({columns}) VALUES ({marks})", rows)
        for definition in others:
            execute(definition)

    def _at(self) -> str:
        return " AND ".join(f"{column} IS ? COLLATE BINARY" for column in self._address)

    def _unique_columns(self) -> tuple[str, ...]:
        query = """SELECT DISTINCT columns.name
                   FROM pragma_index_list(?) AS indexes, pragma_index_info(indexes.name) AS columns
                   WHERE indexes."unique" AND indexes.origin != 'pk' AND columns.name NOT NULL"""
        return tuple(column for (column,) in self._database.execute(query, [self.name]))


def _handle(record: Entry) -> tuple[Any, ...]:
    assert isinstance(record.key, tuple)
    return record.key
