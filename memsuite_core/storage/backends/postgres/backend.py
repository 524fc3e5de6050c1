"""Rows of a table in the throwaway PostgreSQL."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from pg8000 import converters
from pg8000.native import Connection, Error

from memsuite_core.storage.backends.postgres.client import connect, error_text
from memsuite_core.storage.backends.postgres.table import (
    ForeignKey,
    PostgresTable,
    unguarded_transaction,
)
from memsuite_core.storage.driver_medium import DriverMedium
from memsuite_core.storage.interface import (
    Driver,
    Record,
    StorageAccess,
    StorageError,
    StorageKind,
    StorageMissing,
    changes,
)
from memsuite_core.storage.layout import Roles, value_of
from memsuite_core.storage.medium import Contents, Entry
from memsuite_core.storage.paths import CONTEXT, pattern_for
from memsuite_core.target.layout import Layout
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


class _Listed(NamedTuple):
    oid: int
    schema: str
    name: str
    on_search_path: bool

    def spellings(self) -> list[str]:
        return [self.name] * self.on_search_path + [f"{self.schema}.{self.name}"]


class PostgresDriver(Driver):
    fixed_columns = True

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert layout.table and access.url
        self._layout = layout
        self._table = layout.table
        self._url = access.url
        self._roles = Roles(layout, self)
        self.tables: dict[Hashable, PostgresTable] = {}
        """Those of the last load, by their place."""

    def load(self) -> list[Record]:
        records, self.tables = [], {}
        with self._connected("cannot read PostgreSQL") as database:
            for listed, owner in self._matching(database):
                table = PostgresTable(database, listed.oid, listed.schema, listed.name)
                self.key_fields, self.unique_fields = table.key, table.unique
                self.tables[listed.schema, listed.name] = table
                records += [
                    Record(fields, (listed.schema, listed.name), number, owner)
                    for number, (_, fields) in enumerate(table.rows())
                ]
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        removed, added = changes(loaded, records)
        with (
            self._connected("PostgreSQL would not take the edit") as database,
            unguarded_transaction(database),
        ):
            oids = {(each.schema, each.name): each.oid for each, _ in self._matching(database)}
            for place in dict.fromkeys(record.place for record in removed + added):
                assert isinstance(place, tuple)
                if place not in oids:
                    raise StorageError(f"the table {'.'.join(place)} is gone")
                table = PostgresTable(database, oids[place], *place)
                before, after = ([r for r in rs if r.place == place] for rs in (loaded, records))
                self._rewrite(table, before, after)
                for key in table.foreign_keys():
                    self._keep_on_newest(table, key, before, after)

    def drop(self, place: Hashable) -> None:
        with self._connected("PostgreSQL would not take the edit") as database:
            for listed, _ in self._matching(database):
                if (listed.schema, listed.name) == place:
                    PostgresTable(database, listed.oid, listed.schema, listed.name).drop()

    def out_of_reach(self) -> list[str]:
        with self._connected("cannot read PostgreSQL") as database:
            return [name for (name,) in database.run(_OUT_OF_REACH)]

    def _rewrite(self, table: PostgresTable, before: list[Record], after: list[Record]) -> None:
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
        self, table: PostgresTable, key: ForeignKey, before: list[Record], after: list[Record]
    ) -> None:
        """A key that points only at contexts' newest records marks the head, and must follow it.

        Any other key ties details to one record, and is left as it is.
        """

        def target(record: Record) -> list[object]:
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

    def _newest(self, records: Sequence[Record]) -> dict[str, Record]:
        field = self._layout.context
        in_order = self._roles.in_order([r for r in records if self._roles.is_selected(r)])
        return {repr(value_of(record, field) if field else None): record for record in in_order}

    def _matching(self, database: Connection) -> list[tuple[_Listed, str | None]]:
        tables = [_Listed(*row) for row in database.run(_TABLES)]
        found: list[tuple[_Listed, str | None]] = []
        if CONTEXT in self._table:
            pattern = pattern_for(self._table, "[^.]")
            for table in tables:
                if match := next(filter(None, map(pattern.fullmatch, table.spellings())), None):
                    found.append((table, match["context"]))
        else:
            # PostgreSQL folds a name that was not quoted to lower case.
            for name in (self._table, self._table.lower()):
                found = found or [(table, None) for table in tables if name in table.spellings()]
        if not found:
            hint = suggest(self._table, [table.spellings()[0] for table in tables])
            raise StorageMissing("table", f"there is no table '{self._table}'. {hint}")
        return found

    @contextmanager
    def _connected(self, failure: str) -> Iterator[Connection]:
        try:
            with connect(self._url) as database:
                for oid in converters.PG_TYPES.keys() - _PARSED_TYPES:
                    database.register_in_adapter(oid, str)
                for oid in (converters.TEXT_ARRAY, converters.VARCHAR_ARRAY):
                    database.register_in_adapter(oid, _list_of_text)
                yield database
        except (Error, OSError, ValueError, OverflowError) as error:
            raise StorageError(f"{failure}: {error_text(error)}") from None


def _list_of_text(array: str) -> object:
    """An array with bounds of its own, such as [0:1]={a,b}, is no plain list."""
    return converters.string_array_in(array) if array.startswith("{") else array


class PostgresMedium(DriverMedium):
    name = "postgres"

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        every_table = Layout.model_construct(kind=self.name, table=f"{CONTEXT}.*")
        self._postgres = PostgresDriver(every_table, access)
        super().__init__(self._postgres)

    def load(self) -> Contents:
        contents = super().load()
        filled = {entry.form.place for entry in contents.entries}
        for place, table in self._postgres.tables.items():
            if place not in filled:
                contents.unread.append(self.entry(Record(dict.fromkeys(table.columns), place)))
        return contents

    def entry(self, record: Record) -> Entry:
        assert isinstance(record.place, tuple)
        name, key = ".".join(record.place).removeprefix("public."), record.handle
        key_fields = self._postgres.tables[record.place].key
        return Entry(self.name, name, (), key, record.fields, key_fields, True, record)

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        self._postgres.drop(sample.form.place)

    def out_of_reach(self) -> list[str]:
        return self._postgres.out_of_reach()

    def layouts(self, patterns: Callable[[str], list[str]]) -> Iterator[dict[str, str]]:
        for name in dict.fromkeys(entry.name for entry in self.load().entries):
            for table in patterns(name):
                yield {"kind": self.name, "table": table.replace("*", CONTEXT)}


KIND = StorageKind(
    medium=PostgresMedium,
    driver=PostgresDriver,
    required_keys=("table", "content"),
    server="postgres",
)
