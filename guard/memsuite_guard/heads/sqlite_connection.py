"""A connection that threads can share, and that no fork carries along."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Statement = tuple[str, Sequence[object]]


class Connection:
    """Connects when it is needed."""

    def __init__(self, file: Path, *, syncs: bool, timeout: float = 0) -> None:
        self._mutex = threading.Lock()
        self._file = file
        self._timeout = timeout
        self._syncs = syncs
        self._open: sqlite3.Connection | None = None
        with _forking:
            _connections.add(self)

    def run(self, statements: Sequence[Statement]) -> list[Any] | None:
        """One transaction, or None if another connection has the file."""
        try:
            with self._mutex:
                database = self._open or self._connect()
                if len(statements) == 1:
                    return database.execute(*statements[0]).fetchall()
                with database:
                    database.execute("BEGIN")
                    return [row for each in statements for row in database.execute(*each)]
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            return None

    def close(self) -> None:
        with self._mutex:
            self._close()

    def _close(self) -> None:
        if self._open:
            self._open.close()
            self._open = None

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(
            self._file, self._timeout, isolation_level=None, check_same_thread=False
        )
        try:
            database.execute(f"PRAGMA synchronous = {'FULL' if self._syncs else 'NORMAL'}")
            database.execute("PRAGMA secure_delete = ON")
        except BaseException:
            database.close()
            raise
        self._open = database
        return database


# A SQLite connection that is carried across a fork can corrupt its file.
_connections: weakref.WeakSet[Connection] = weakref.WeakSet()
_forking = threading.Lock()


def _before_fork() -> None:
    _forking.acquire()
    for connection in _connections:
        connection._mutex.acquire()
        connection._close()


def _after_fork() -> None:
    for connection in _connections:
        connection._mutex.release()
    _forking.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
