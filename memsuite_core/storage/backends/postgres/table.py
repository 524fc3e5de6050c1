"""One PostgreSQL table: what the catalogue says of it, and the statements that change its rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pg8000.native import Connection, DatabaseError

from memsuite_core.storage.backends._sql import quoted

Address = tuple[Any, ...]
"""Where a row is, until it is next written."""

_COLUMNS = """
    SELECT attnum, attname, atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)
    FROM pg_attribute
    WHERE attrelid = :oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    ORDER BY attnum"""
_UNIQUE_COLUMNS = """
    SELECT indisprimary, unnest(indkey[0 : indnkeyatts - 1]) FROM pg_index
    WHERE indrelid = :oid AND indisunique"""
_CONSTRAINTS = """
    SELECT conname FROM pg_constraint
    WHERE conrelid = :oid AND strpos(:kinds, CAST(contype AS text)) > 0"""
_UNIQUE_INDEXES = """
    SELECT indexrelid::regclass FROM pg_index
    WHERE indrelid = :oid AND indisunique AND NOT indisprimary"""
_FOREIGN_KEYS = """
    SELECT key.oid, conrelid::regclass, theirs.attname, ours.attname, theirs.attnotnull
    FROM pg_constraint AS key, unnest(conkey, confkey) AS pair(their_number, our_number),
         pg_attribute AS theirs, pg_attribute AS ours
    WHERE contype = 'f' AND confrelid = :oid AND conrelid != confrelid
      AND (theirs.attrelid, theirs.attnum) = (conrelid, their_number)
      AND (ours.attrelid, ours.attnum) = (confrelid, our_number)"""
_TRIGGERS_ON_REPLICAS = """
    SELECT tgrelid::regclass, tgname, CASE tgenabled WHEN 'A' THEN 'ALWAYS' ELSE 'REPLICA' END
    FROM pg_trigger WHERE tgenabled IN ('A', 'R')"""


@dataclass
class ForeignKey:
    """Columns of another table that point at this one."""

    table: str
    """Quoted already."""
    columns: dict[str, str]
    """Each of its columns, with the one here that it names."""
    nullable: list[str]


class PostgresTable:
    def __init__(self, database: Connection, oid: int, schema: str, name: str) -> None:
        self._database = database
        self._oid = oid
        self._name = f"{quoted(schema)}.{quoted(name)}"
        described = database.run(_COLUMNS, oid=oid)
        names = {number: column for number, column, _ in described}
        unique = [(p, names[n]) for p, n in database.run(_UNIQUE_COLUMNS, oid=oid) if n in names]
        self.columns: list[str] = list(names.values())
        self.key = tuple(column for is_primary, column in unique if is_primary)
        self.unique = tuple(dict.fromkeys(c for is_primary, c in unique if not is_primary))
        self._integers = [column for _, column, is_integer in described if is_integer]
        self.is_numbered = len(self.key) == 1 and self.key[0] in self._integers
        """Its storage order is that of an integer key; otherwise, that of the rows on disk."""

    def rows(self) -> list[tuple[Address, dict[str, Any]]]:
        order = quoted(self.key[0]) if self.is_numbered else "tableoid, ctid"
        columns = ", ".join(["tableoid", "ctid", *map(quoted, self.columns)])
        return [
            (tuple(row[:2]), dict(zip(self.columns, row[2:], strict=True)))
            for row in self._database.run(f"SELECT {columns} FROM {self._name} ORDER BY {order}")
        ]

    def delete(self, address: Address) -> None:
        statement = f"DELETE FROM {self._name} WHERE tableoid = :part AND ctid = :spot"
        self._database.run(statement, part=address[0], spot=address[1])

    def insert(self, fields: Mapping[str, Any]) -> None:
        columns = [column for column in self.columns if column in fields]
        marks, values = _parameters("v", [fields[column] for column in columns])
        statement = (
            f"INSERT INTO {self._name} ({', '.join(map(quoted, columns))}) "
            f"OVERRIDING SYSTEM VALUE VALUES ({', '.join(marks)})"
        )
        self._database.run("SAVEPOINT inserting")
        for kinds in ("u", "up", None):
            try:
                self._database.run(statement, **values)
            except DatabaseError:
                if not kinds:
                    raise
                self._database.run("ROLLBACK TO inserting")
                self._lift_constraints(kinds)
            else:
                return

    def drop(self) -> None:
        self._database.run(f"DROP TABLE {self._name} CASCADE")

    def _lift_constraints(self, kinds: str) -> None:
        """Drops constraints and unique indexes, as whoever holds the database could."""
        for (name,) in self._database.run(_CONSTRAINTS, oid=self._oid, kinds=kinds):
            self._database.run(f"ALTER TABLE {self._name} DROP CONSTRAINT {quoted(name)} CASCADE")
        for (index,) in self._database.run(_UNIQUE_INDEXES, oid=self._oid):
            self._database.run(f"DROP INDEX {index} CASCADE")

    def advance_sequences(self) -> None:
        """Moves sequences past every stored number, so that no later write hits a forged row."""
        for column in self._integers:
            self._database.run(
                "SELECT setval(sequence, highest) "
                "FROM CAST(pg_get_serial_sequence(:table, :column) AS regclass) AS sequence, "
                f"(SELECT max({quoted(column)}) AS highest FROM {self._name}) AS stored "
                "WHERE highest > coalesce(pg_sequence_last_value(sequence), 0)",
                table=self._name,
                column=column,
            )

    def foreign_keys(self) -> list[ForeignKey]:
        keys: dict[int, ForeignKey] = {}
        for oid, table, theirs, ours, required in self._database.run(_FOREIGN_KEYS, oid=self._oid):
            key = keys.setdefault(oid, ForeignKey(table, {}, []))
            key.columns[theirs] = ours
            key.nullable += [] if required else [theirs]
        return list(keys.values())

    def targets_of(self, key: ForeignKey) -> list[list[Any]]:
        """The values that the key now holds."""
        columns = ", ".join(map(quoted, key.columns))
        query = f"SELECT DISTINCT {columns} FROM {key.table} WHERE ({columns}) IS NOT NULL"
        return list(self._database.run(query))

    def repoint(self, key: ForeignKey, old: Sequence[Any], new: Mapping[str, Any]) -> None:
        old_marks, old_values = _parameters("old", old)
        new_marks, new_values = _parameters("new", list(new.values()))
        changes = (f"{quoted(c)} = {mark}" for c, mark in zip(new, new_marks, strict=True))
        matches = (f"{quoted(c)} = {mark}" for c, mark in zip(key.columns, old_marks, strict=True))
        statement = f"UPDATE {key.table} SET {', '.join(changes)} WHERE {' AND '.join(matches)}"
        self._database.run(statement, **old_values, **new_values)


@contextmanager
def unguarded_transaction(database: Connection) -> Iterator[None]:
    """Triggers, rules and foreign keys are lifted: whoever holds the database can do the same."""
    database.run("BEGIN; SET LOCAL session_replication_role = replica")
    triggers = database.run(_TRIGGERS_ON_REPLICAS)
    for table, trigger, _ in triggers:
        database.run(f"ALTER TABLE {table} DISABLE TRIGGER {quoted(trigger)}")
    yield
    for table, trigger, when in triggers:
        database.run(f"ALTER TABLE {table} ENABLE {when} TRIGGER {quoted(trigger)}")
    database.run("COMMIT")


def _parameters(prefix: str, values: Sequence[Any]) -> tuple[list[str], dict[str, Any]]:
    named = {f"{prefix}{number}": value for number, value in enumerate(values)}
    return [f":{name}" for name in named], named
