"""Stand-ins for the collations and functions that a store registers on its own connections.

They let SQLite prepare a statement. Nothing that one of them answers may reach the file.
"""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from memsuite_core.storage.backends.sqlite import syntax as syntax
from memsuite_core.storage.contents import StorageError

_BUILT_IN_COLLATIONS = {"binary", "nocase", "rtrim"}
# It fits a column of any affinity, and NOT NULL.
_ANY_VALUE = "0"


def missing_collations(sql: str) -> set[str]:
    return syntax.collations_in(sql) - _BUILT_IN_COLLATIONS


def missing_functions(database: sqlite3.Connection, expression: str) -> set[str]:
    missing = set()
    for called in syntax.calls_in(expression):
        try:
            database.execute(f"EXPLAIN SELECT {called}()")
        except sqlite3.OperationalError as error:
            if str(error).startswith("no such function"):
                missing.add(syntax.name(called))
    return missing


def needs_the_store(what: str, why: str) -> StorageError:
    return StorageError(
        f"the store has its own SQLite collation or function ({what}), and {why}. "
        "To measure it, give the target a driver that registers it (`storage.kind: custom`)"
    )


def allow_scans(database: sqlite3.Connection) -> None:
    """SQLite will not even scan a table WITHOUT ROWID unless it has its key's collation."""
    query = "SELECT sql FROM sqlite_master WHERE sql LIKE '%COLLATE%'"
    for (sql,) in database.execute(query).fetchall():
        for name in missing_collations(sql):
            database.create_collation(name, lambda one, other: (one > other) - (one < other))


@contextmanager
def standing_in(
    database: sqlite3.Connection,
    collations: Collection[str],
    functions: Collection[str],
    unstored: Collection[str],
) -> Iterator[None]:
    """Fails if SQLite asked one, so that the edit is not committed.

    The `unstored` functions answer meanwhile: SQLite works out a virtual column, then discards it.
    """
    asked: list[str] = []
    may_answer = set(unstored)

    def compare(name: str, *_: str) -> int:
        asked.append(name)
        return 0

    def call(name: str, *_: object) -> str:
        if name not in may_answer:
            asked.append(name)
            raise LookupError(name)
        return _ANY_VALUE

    for name in collations:
        database.create_collation(name, partial(compare, name))
    for name in functions:
        database.create_function(name, -1, partial(call, name), deterministic=True)
    try:
        yield
    except sqlite3.Error:
        if not asked:
            raise
    finally:
        may_answer.clear()
    if asked:
        raise needs_the_store(asked[0], "SQLite needs its answer for the edit")
