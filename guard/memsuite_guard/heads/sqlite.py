"""Heads in a local file, for the processes of one host."""

import logging
import os
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from memsuite_guard.heads.file_locks import Locks
from memsuite_guard.heads.interface import HELD, TABLE, Entries, Entry, Scopes
from memsuite_guard.heads.sqlite_connection import Connection, Statement
from memsuite_guard.names import Span
from memsuite_guard.waiting import Deadline, in_thread, run_blocking

_ROWS_IN_A_STATEMENT = 190  # An old SQLite takes 999 values.
_SCRUB_TRIES, _SCRUB_SECONDS = 10, 0.01
_FIRST_PAUSE, _LONGEST_PAUSE = 0.0002, 0.02
_SCHEMA = f"""CREATE TABLE IF NOT EXISTS {TABLE} (
    scope TEXT, name BLOB, seal BLOB, state INTEGER NOT NULL, note TEXT NOT NULL,
    PRIMARY KEY (scope, name, seal)) WITHOUT ROWID"""
_SELECT = f"SELECT name, seal, state, note FROM {TABLE} WHERE scope = ?1"
_IN_SCOPES = f"FROM {TABLE} WHERE scope >= ? AND scope < ?"
_HELD_NOTE = f"CASE WHEN state = {HELD} THEN note END"
# ANALYZE adds tables of its own, and so do some backup tools.
_OTHER_TABLES = f"""SELECT 1 FROM sqlite_master WHERE type = 'table' AND name != '{TABLE}'
    AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_*'"""
_DROP = f"DELETE FROM {TABLE} WHERE scope = ? AND name = ? AND seal = ?"
# Each is the start of a statement, what it has for each row, and what lies between two.
_SPANS = ("", f"{_SELECT} AND name >= ? AND name < ?", " UNION ALL ")
_ADD = (f"INSERT OR IGNORE INTO {TABLE} VALUES ", "(?1, ?, ?, ?, ?)", ", ")
_PUT = (f"INSERT OR REPLACE INTO {TABLE} VALUES ", "(?1, ?, ?, ?, ?)", ", ")


class SqliteHeads:
    """`timeout` is how many seconds a call waits for a lock.

    With `sync`, each write waits for the disk, so that a power loss causes no false alarm.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, sync: bool = True, timeout: float = 60
    ) -> None:
        if os.fspath(path) in ("", ":memory:"):
            raise ValueError("The heads must outlive the process: give SqliteHeads a file's path.")
        if "://" in os.fspath(path):
            raise ValueError("The heads are a SQLite file's path, or a URL for PostgresHeads.")
        self._file = file = Path(path).resolve()
        self._locks = f"{file}-locks"
        self._syncs = sync
        self._timeout = timeout
        # `_quick` never syncs or waits, so an event loop can use it. `_slow` needs a thread.
        self._quick = Connection(file, syncs=False)
        self._slow = Connection(file, syncs=sync)
        # Every writer waits while the log is emptied, so this one soon gives up.
        self._scrubbing = Connection(file, syncs=False, timeout=_SCRUB_SECONDS)
        if file.exists():
            self._refuse_if_foreign()
        os.makedirs(self._locks, mode=0o700, exist_ok=True)
        run_blocking(self._set_up())

    @asynccontextmanager
    async def lock(
        self, scopes: Sequence[str], lane: str | None = None, *, blocking: bool
    ) -> AsyncIterator[Sequence[Entries]]:
        locks = Locks(self._locks, scopes, lane)
        try:
            await locks.take(Deadline(self._timeout), blocking=blocking)
            yield [_Entries(self, scope, blocking) for scope in scopes]
        finally:
            locks.free()

    async def peek(self, scope: str, spans: Sequence[Span], *, blocking: bool) -> list[Entry]:
        return await _Entries(self, scope, blocking).select(spans)

    async def scan(self, scopes: Scopes, *, blocking: bool) -> list[tuple[str, Entry]]:
        query = f"SELECT scope, name, seal, state, note {_IN_SCOPES}"
        rows = await self._run([(query, scopes)], blocking)
        return [(scope, Entry(*entry)) for scope, *entry in rows]

    async def scopes(self, scopes: Scopes, *, blocking: bool) -> dict[str, tuple[str, ...]]:
        query = f"SELECT scope, min({_HELD_NOTE}), max({_HELD_NOTE}) {_IN_SCOPES} GROUP BY scope"
        rows = await self._run([(query, scopes)], blocking, is_slow=True)
        return {scope: () if least is None else (least, most) for scope, least, most in rows}

    def close(self) -> None:
        """A later call opens the file again."""
        for connection in (self._quick, self._slow, self._scrubbing):
            connection.close()

    def _refuse_if_foreign(self) -> None:
        try:
            others = run_blocking(self._run([(_OTHER_TABLES, ())], blocking=True))
        except sqlite3.DatabaseError as error:
            raise ValueError(f"The heads' file {self._file} cannot be opened: {error}.") from None
        finally:
            self.close()
        if others:
            raise ValueError(
                f"{self._file} holds other tables. Give the heads a file of their own."
            )

    async def _set_up(self) -> None:
        # Of two processes that turn a new file to WAL at once, one would fail without waiting.
        async with self.lock([""], blocking=True):
            with suppress(FileExistsError):
                self._file.touch(0o600, exist_ok=False)
            for file in (f"{self._file}{suffix}" for suffix in ("", "-wal", "-shm")):
                with suppress(FileNotFoundError, PermissionError):  # Only its owner may do this.
                    os.chmod(file, os.stat(file).st_mode & 0o700)
            for statement in ("PRAGMA journal_mode = WAL", _SCHEMA):
                await self._run([(statement, ())], blocking=True, is_slow=True)

    async def _run(
        self, statements: list[Statement], blocking: bool, *, is_slow: bool = False
    ) -> list[Any]:
        deadline, pause = Deadline(self._timeout), _FIRST_PAUSE
        rows = None if is_slow else self._quick.run(statements)
        while rows is None:
            work = partial(self._slow.run, statements)
            if (rows := work() if blocking else await in_thread(work)) is None:
                if not deadline.left:
                    raise TimeoutError(f"{self._file} has been busy for {self._timeout:g} s.")
                await deadline.pause(pause, blocking=blocking)
                pause = min(2 * pause, _LONGEST_PAUSE)
        return rows

    def _empty_the_log(self) -> None:
        for _ in range(_SCRUB_TRIES):
            rows = self._scrubbing.run([("PRAGMA wal_checkpoint(TRUNCATE)", ())])
            if rows and not rows[0][0]:  # Its first column says whether it was busy.
                return
            time.sleep(_SCRUB_SECONDS)
        logging.getLogger("memsuite_guard").warning(
            "Another program is using %s, so erased names stay in its log until the next erase.",
            self._file,
        )


class _Entries:
    def __init__(self, heads: SqliteHeads, scope: str, blocking: bool) -> None:
        self._heads = heads
        self._scope = scope
        self._blocking = blocking

    async def select(self, spans: Sequence[Span], then_add: Sequence[Entry] = ()) -> list[Entry]:
        rows = await self._run([*self._statements(_SPANS, spans)])
        if then_add:
            await self._run([*self._statements(_ADD, then_add)], sync=True)
        return list(map(Entry._make, rows))

    async def last(self, count: int) -> list[Entry]:
        rows = await self._run([(f"{_SELECT} ORDER BY name DESC LIMIT ?2", (self._scope, count))])
        return list(map(Entry._make, reversed(rows)))

    async def scan(self, scopes: Scopes) -> list[tuple[str, Entry]]:
        return await self._heads.scan(scopes, blocking=self._blocking)

    async def change(self, put: Sequence[Entry], drop: Sequence[Entry], *, sync: bool) -> None:
        drops: list[Statement] = [(_DROP, (self._scope, e.name, e.seal)) for e in drop]
        await self._run([*drops, *self._statements(_PUT, put)], sync=sync)

    async def scrub(self) -> None:
        work = self._heads._empty_the_log
        work() if self._blocking else await in_thread(work)

    async def _run(self, statements: list[Statement], *, sync: bool = False) -> list[Any]:
        is_slow = sync and self._heads._syncs
        return await self._heads._run(statements, self._blocking, is_slow=is_slow)

    def _statements(
        self, form: tuple[str, str, str], rows: Sequence[Sequence[object]]
    ) -> Iterator[Statement]:
        """Few statements, since each one hands the interpreter to the graph's other threads."""
        start, for_each_row, between = form
        for first in range(0, len(rows), _ROWS_IN_A_STATEMENT):
            part = rows[first : first + _ROWS_IN_A_STATEMENT]
            yield start + between.join([for_each_row] * len(part)), [self._scope, *chain(*part)]
