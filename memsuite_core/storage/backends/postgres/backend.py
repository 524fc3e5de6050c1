"""Rows of a table in the throwaway PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from pg8000 import converters
from pg8000.native import Connection, Error

from memsuite_core.storage.backends.interface import Backend
from memsuite_core.storage.backends.postgres.client import connect, error_text
from memsuite_core.storage.backends.postgres.table import (
    ForeignKey,
    PostgresTable,
    unguarded_transaction,
)
from memsuite_core.storage.contents import (
    Contents,
    Entry,
    StorageError,
    StorageMissing,
    changed_groups,
    changes,
    value_of,
)
from memsuite_core.storage.folder.files import pattern_for
from memsuite_core.storage.layout import Roles
from memsuite_core.target.layout import CONTEXT
from memsuite_core.util.errors import suggest

# Any other type, JSON included, stays the text that the server prints and takes back.
_PARSED_TYPES = {
    *(converters.SMALLINT, converters.INTEGER, converters.BIGINT, converters.OID),
    *(converters.REAL, converters.FLOAT, converters.NUMERIC),
    *(converters.DATE, converters.TIMESTAMP, converters.TIMESTAMPTZ),
    *(converters.BOOLEAN, converters.BYTES, converters.UUID_TYPE),
}
_TABLES = """
    SELECT class.oid, nspname, relname, pg_table_is_visible(class.oid)
    FROM pg_class AS class JOIN pg_namespace AS schema ON schema.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND NOT relispartition
      AND nspname NOT IN ('pg_catalog', 'information_schema')
    ORDER BY nspname, relname"""

_OUT_OF_REACH = """
    SELECT 'database ' || datname FROM pg_database
    WHERE datallowconn AND NOT datistemplate AND datname NOT IN ('postgres', current_database())
    UNION ALL SELECT 'materialized view ' || matviewname FROM pg_matviews WHERE ispopulated
    UNION ALL SELECT 'large objects' WHERE EXISTS (SELECT FROM pg_largeobject_metadata)"""


_REFUSED = "PostgreSQL would not take the edit"


class _Listed(NamedTuple):
    oid: int
    schema: str
    name: str
    on_search_path: bool

    def spellings(self) -> list[str]:
        return [self.name] * self.on_search_path + [f"{self.schema}.{self.name}"]


class PostgresBackend(Backend):
    """An entry's form is its table's schema and name."""

    name = "postgres"

    def load(self) -> Contents:
        contents = Contents()
        with self._connected("cannot read PostgreSQL") as database:
            for listed, owner in self._matching(database):
                table = PostgresTable(database, listed.oid, listed.schema, listed.name)
                name = f"{listed.schema}.{listed.name}".removeprefix("public.")
                columns, form = dict.fromkeys(table.columns), (listed.schema, listed.name)
                blank = Entry(self.name, name, (), None, columns, table.key, table.unique, True)
                blank = replace(blank, owner=owner, form=form)
                rows = [
                    replace(blank, key=n, fields=row) for n, (_, row) in enumerate(table.rows())
                ]
                contents.entries += rows
                contents.unread += [] if rows else [blank]
        return contents

    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        with self._connected(_REFUSED) as database, unguarded_transaction(database):
            for form, (before, after) in changed_groups(loaded, wanted, lambda e: e.form).items():
                table = _table(database, *form)
                self._rewrite(table, before, after)
                for key in table.foreign_keys():
                    self._keep_on_newest(table, key, before, after)

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        with self._connected(_REFUSED) as database:
            _table(database, *sample.form).drop()

    def layouts(self, sample: Entry, pattern: str) -> Iterator[dict[str, str]]:
        yield {"table": pattern.replace("*", CONTEXT)}

    def out_of_reach(self) -> list[str]:
        with self._connected("cannot read PostgreSQL") as database:
            return [name for (name,) in database.run(_OUT_OF_REACH)]

    def _rewrite(self, table: PostgresTable, before: list[Entry], after: list[Entry]) -> None:
        removed, added = changes(before, after)
        if not self._layout.order and not table.is_numbered:
            # A written row goes to the end, so only writing them all keeps the storage order.
            removed, added = before, after
        addresses = dict(zip(before, (address for address, _ in table.rows()), strict=True))
        for record in removed:
            table.delete(addresses[record])
        for record in added:
            table.insert(record.fields)
        table.advance_sequences()

    def _keep_on_newest(
        self, table: PostgresTable, key: ForeignKey, before: list[Entry], after: list[Entry]
    ) -> None:
        """A key that points only at contexts' newest records marks the head, and must follow it.

        Any other key ties details to one record, and is left as it is.
        """

        def target(record: Entry) -> list[object]:
            return [record.fields.get(column) for column in key.columns.values()]

        was, now = self._newest(before), self._newest(after)
        heads = [target(record) for record in was.values()]
        if not all(held in heads for held in table.targets_of(key)):
            return
        for context, old in was.items():
            if context not in now:
                if key.nullable:
                    table.repoint(key, target(old), dict.fromkeys(key.nullable))
            elif (new := target(now[context])) != target(old):
                table.repoint(key, target(old), dict(zip(key.columns, new, strict=True)))

    def _newest(self, records: Sequence[Entry]) -> dict[str, Entry]:
        field = self._layout.context
        roles = Roles(self._layout)
        in_order = roles.in_order(list(filter(roles.is_selected, records)))
        return {repr(value_of(record, field) if field else None): record for record in in_order}

    def _matching(self, database: Connection) -> list[tuple[_Listed, str | None]]:
        tables = [_Listed(*row) for row in database.run(_TABLES)]
        if not (wanted := self._layout.table):
            return [(table, None) for table in tables]
        found: list[tuple[_Listed, str | None]] = []
        if CONTEXT in wanted:
            pattern = pattern_for(wanted, "[^.]")
            for table in tables:
                if match := next(filter(None, map(pattern.fullmatch, table.spellings())), None):
                    found.append((table, match["context"]))
        else:
            # PostgreSQL folds a name that was not quoted to lower case.
            for name in (wanted, wanted.lower()):
                found = found or [(table, None) for table in tables if name in table.spellings()]
        if not found:
            hint = suggest(wanted, [table.spellings()[0] for table in tables])
            raise StorageMissing("table", f"there is no table '{wanted}'. {hint}")
        return found

    @contextmanager
    def _connected(self, failure: str) -> Iterator[Connection]:
        try:
            with connect(str(self._access.url)) as database:
                for oid in converters.PG_TYPES.keys() - _PARSED_TYPES:
                    database.register_in_adapter(oid, str)
                for oid in (converters.TEXT_ARRAY, converters.VARCHAR_ARRAY):
                    database.register_in_adapter(oid, _list_of_text)
                yield database
        except (Error, OSError, ValueError, OverflowError) as error:
            raise StorageError(f"{failure}: {error_text(error)}") from None


def _table(database: Connection, schema: str, name: str) -> PostgresTable:
    for oid, its_schema, its_name, _ in database.run(_TABLES):
        if (its_schema, its_name) == (schema, name):
            return PostgresTable(database, oid, schema, name)
    raise StorageError(f"the table {schema}.{name} is gone")


def _list_of_text(array: str) -> object:
    """An array with bounds of its own, such as [0:1]={a,b}, is no plain list."""
    return converters.string_array_in(array) if array.startswith("{") else array


BACKEND = PostgresBackend
