"""A real store with its heads, as an application opens it and as someone with its disk sees it."""

import asyncio
import inspect
import sqlite3
from contextlib import AsyncExitStack, closing, contextmanager

import psycopg
import pytest
from memsuite_guard import Guard, PostgresHeads, SqliteHeads

KEY, NEW_KEY = b"k" * 32, b"n" * 32


def sql(location, statement):
    if "://" in location:
        with psycopg.connect(location, autocommit=True) as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []
    with closing(sqlite3.connect(location, isolation_level=None)) as database:
        if statement.startswith("SELECT"):
            return database.execute(statement).fetchall()
        database.executescript(statement)
        return []


async def finished(answer):
    return await answer if inspect.isawaitable(answer) else answer


class Killed(BaseException):
    """Like a kill, it leaves the guard no chance to note the failure."""


@contextmanager
def cut(store, method, reaches_the_store, error=ConnectionError):
    """The call fails, as on a lost connection. Gives a function that lets it arrive after all."""
    real, calls = getattr(store, method), []

    def failing(*arguments, **options):
        calls.append(lambda: real(*arguments, **options))
        if reaches_the_store:
            calls[-1]()
        setattr(store, method, real)
        raise error

    async def failing_later(*arguments, **options):
        calls.append(lambda: real(*arguments, **options))
        if reaches_the_store:
            await calls[-1]()
        setattr(store, method, real)
        raise error

    setattr(store, method, failing_later if asyncio.iscoroutinefunction(real) else failing)
    with pytest.raises(error):
        yield lambda: finished(calls[0]())
    delattr(store, method)


def refused(report):
    return {alarm.thread: alarm.check for alarm in report.refused}


class Deployment(AsyncExitStack):
    """Each call opens the store and the heads anew, as another process would."""

    def __init__(self, store, heads):
        super().__init__()
        self.store, self.heads = str(store), str(heads)
        self.is_served = "://" in self.store
        self.alarms = []

    def guard(self, keys=(KEY,), enforce=True, **options):
        heads = (PostgresHeads if "://" in self.heads else SqliteHeads)(self.heads, **options)
        self.callback(heads.close)
        return Guard(list(keys), heads, on_alarm=self.alarms.append, enforce=enforce)

    def sql(self, statement):
        return sql(self.store, statement)

    def seals(self):
        return sql(self.heads, "SELECT scope, name, seal, state FROM memsuite_guard_v1")
