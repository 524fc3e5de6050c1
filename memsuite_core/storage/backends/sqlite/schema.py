"""Rewrites a table's definitions so that an edit needs no collation or function of the store's."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from memsuite_core.storage.backends.sqlite import syntax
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
    """Registers stubs for collations and functions. Fails the edit if SQLite calls one.

    The `unstored` functions may be called: SQLite works out a virtual column, then discards it.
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


_CONSTRAINTS = ("constraint", "primary", "unique", "check", "foreign")
_BINARY = " COLLATE BINARY "


class Schema:
    def __init__(self, database: sqlite3.Connection, table: str) -> None:
        self._database, self._table = database, table
        query = """SELECT name, sql FROM sqlite_master
                   WHERE type = ? AND tbl_name = ? COLLATE NOCASE
                   AND sql NOT NULL AND sql NOT LIKE 'CREATE VIRTUAL%'"""
        self._tables = dict(database.execute(query, ["table", table]))
        self._indexes = dict(database.execute(query, ["index", table]))
        self.collations = missing_collations(
            "\n".join([*self._tables.values(), *self._indexes.values()])
        )
        self.functions = missing_functions(database, "\n".join(self._expressions()))
        columns = {syntax.name(i[0]): i for i in self._items() if not _is_constraint(i)}
        self._collated = {n for n, item in columns.items() if _collation(item) in self.collations}
        formulas = {name: _formula(item) for name, item in columns.items()}
        self.generating = self.functions & _calls("\n".join(formulas.values()))
        """The store's functions from which columns are generated."""
        self._generated: dict[str, set[str]] = {}
        for _ in formulas if self.generating else ():  # one may be generated from another
            needs = {name: self.functions_for(sql) for name, sql in formulas.items()}
            self._generated = {name: needed for name, needed in needs.items() if needed}

    def functions_for(self, sql: str) -> set[str]:
        """The store's functions that `sql` uses, itself or through a generated column."""
        through = (self._generated.get(name, ()) for name in syntax.names_in(sql))
        return (_calls(sql) & self.functions).union(*through)

    def freed(self) -> dict[str, str]:
        """The new definition of the table, and of each of its indexes, that needs one."""
        if not self.collations and not self.functions:
            return {}
        freed = {name: self._freed_table(sql) for name, sql in self._tables.items()}
        freed |= {name: self._freed_index(sql) for name, sql in self._indexes.items()}
        return {name: sql for name, sql in freed.items() if sql}

    def _items(self) -> Iterator[list[str]]:
        for parts in map(syntax.pieces, self._tables.values()):
            yield from syntax.items(parts[syntax.first_group(parts)])

    def _expressions(self) -> Iterator[str]:
        for item in self._items():
            for word, piece in zip(syntax.words(item), item[1:], strict=False):
                if word in ("as", "check", "default") and syntax.is_group(piece):
                    yield piece
        for parts in map(syntax.pieces, self._indexes.values()):
            yield "".join(parts[syntax.first_group(parts) :])

    def _freed_table(self, sql: str) -> str | None:
        parts = syntax.pieces(sql)
        at = syntax.first_group(parts)
        old = syntax.items(parts[at])
        new, moved = [], []
        for item in old:
            if _is_constraint(item):
                new.append(self._freed_constraint(item))
            else:
                column, keys = self._freed_column(item)
                new.append(column)
                moved += keys
        if new == old:
            return None
        return "".join([*parts[:at], syntax.group(new + moved), *parts[at + 1 :]])

    def _freed_column(self, item: list[str]) -> tuple[list[str], list[list[str]]]:
        """The new column, and its keys as table constraints, which may use another collation."""
        column, name, keys = list(item), syntax.name(item[0]), []
        words = syntax.words(column)
        if name in self._generated and "stored" in words[words.index("as") :]:
            column[words.index("stored", words.index("as"))] = "VIRTUAL "
        if name not in {*self._collated, *self._generated} or "autoincrement" in words:
            return column, []
        for keywords in (["primary", "key"], ["unique"]):
            if keywords[0] not in (words := syntax.words(column)):
                continue
            start = words.index(keywords[0])
            end = start + len(keywords)
            term = [f"{item[0]} "]
            if words[end : end + 1] in (["asc"], ["desc"]):
                term, end = [*term, column[end]], end + 1
            conflict = column[end : end + 3] if words[end : end + 1] == ["on"] else []
            del column[start : end + len(conflict)]
            terms = self._freed_terms(syntax.group([term]), is_unique=True)
            keys.append([" ".join(keywords).upper(), terms, *conflict])
        return column, keys

    def _freed_constraint(self, item: list[str]) -> list[str]:
        words, freed = syntax.words(item), list(item)
        for at in range(1, len(item)):
            is_key = words[at - 1] == "unique" or words[max(at - 2, 0) : at] == ["primary", "key"]
            if is_key and syntax.is_group(item[at]):
                freed[at] = self._freed_terms(item[at], is_unique=True)
        return freed

    def _freed_index(self, sql: str) -> str | None:
        """The new index, or None. It keeps its name, so that the store does not make it again."""
        parts = syntax.pieces(sql)
        at, is_unique = syntax.first_group(parts), syntax.words(parts)[1] == "unique"
        freed = [*parts[:at], self._freed_terms(parts[at], is_unique)]
        condition = "".join(parts[at + 1 :])
        if not self._needs_the_store(condition, is_unique):
            freed += parts[at + 1 :]
        return None if freed == parts else "".join(freed)

    def _freed_terms(self, group: str, is_unique: bool) -> str:
        old = syntax.items(group)
        new = [self._freed_term(term, is_unique) for term in old]
        return group if new == old else syntax.group(new)

    def _freed_term(self, term: list[str], is_unique: bool) -> list[str]:
        end = len(term) - (syntax.words(term)[-1] in ("asc", "desc"))
        start = end - 2 * (syntax.words(term[:end])[-2:-1] == ["collate"])
        value, stated = term[:start], _collation(term[start:end])
        column = syntax.name(value[0]) if len(value) == 1 else None
        is_computed = column is None or column in self._generated
        if is_computed and self._needs_the_store("".join(value), is_unique):
            return ["NULL"]
        if stated in self.collations or (not stated and column in self._collated):
            if is_unique and column in self._collated and column in self._referenced():
                raise needs_the_store(f"on {column}", "a foreign key needs the index that uses it")
            return [*value, _BINARY, *term[end:]]
        return term

    def _needs_the_store(self, expression: str, is_unique: bool) -> bool:
        """A unique index must go on meaning what it did: the store's writes may name it."""
        needed = self.functions_for(expression)
        if is_unique and needed:
            raise needs_the_store(min(needed), f"a unique index of {self._table} is made with it")
        compares = missing_collations(expression) or syntax.names_in(expression) & self._collated
        return not is_unique and bool(needed or compares)

    def _referenced(self) -> set[str]:
        query = """SELECT coalesce(keys."to", own.name)
                   FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys
                   LEFT JOIN pragma_table_info(?1) AS own ON own.pk = keys.seq + 1
                   WHERE tables.type = 'table' AND keys."table" = ?1 COLLATE NOCASE"""
        return {str(name).lower() for (name,) in self._database.execute(query, [self._table])}


def _is_constraint(item: list[str]) -> bool:
    return syntax.words(item)[0] in _CONSTRAINTS


def _collation(parts: list[str]) -> str | None:
    pairs = zip(syntax.words(parts), parts[1:], strict=False)
    return next((syntax.name(after) for word, after in pairs if word == "collate"), None)


def _formula(column: list[str]) -> str:
    words = syntax.words(column)
    return column[words.index("as") + 1] if "as" in words else ""


def _calls(sql: str) -> set[str]:
    return set(map(syntax.name, syntax.calls_in(sql)))
