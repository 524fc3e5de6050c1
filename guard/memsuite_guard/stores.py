"""Opens the stores that the command knows, and runs a step on each of their scopes."""

import asyncio
import inspect
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from typing import Any

from memsuite_guard.guard import Guard
from memsuite_guard.openai_agents import GuardedSession
from memsuite_guard.report import Report

_REDIS_PREFIX, _REDIS_SUFFIX = "agents:session:", ":messages"


def is_postgres(location: str) -> bool:
    return location.startswith(("postgres://", "postgresql://"))


def on_threads(location: str, guard: Guard, store: str, step: str, ids: Sequence[str]) -> Report:
    from memsuite_guard.langgraph import GuardedSaver

    with _langgraph(location, "checkpoint", "Saver", "checkpoints") as inner:
        report: Report = getattr(GuardedSaver(inner, guard, store=store), step)(*ids)
    return report


def on_namespaces(location: str, guard: Guard, store: str, step: str, ids: Sequence[str]) -> Report:
    from memsuite_guard.langgraph import GuardedStore

    with _langgraph(location, "store", "Store", "store") as inner:
        report: Report = getattr(GuardedStore(inner, guard, store=store), step)(*ids)
    return report


def on_sessions(location: str, guard: Guard, store: str, step: str, ids: Sequence[str]) -> Report:
    stored, session_of = _sessions(location)
    options = {"replace": True} if step == "adopt" and ids else {}

    async def stored_ids() -> set[str]:
        return stored

    async def run(name: str) -> None:
        session = GuardedSession(session_of(name), guard, store=store)
        try:
            await getattr(session, step)(**options)
        finally:
            if inspect.isawaitable(closed := session.close()):
                await closed

    async def run_all() -> Report:
        return await guard.each("session", store, ids, stored_ids, run, blocking=False)

    is_first_time = step == "adopt" and not ids
    return asyncio.run(guard.adopt_once("session", store, run_all) if is_first_time else run_all())


def _langgraph(location: str, package: str, kind: str, table: str) -> Any:
    """Opens a class such as `langgraph.store.sqlite.SqliteStore`."""
    database = "postgres" if is_postgres(location) else "sqlite"
    with _needs(f"langgraph-checkpoint-{database} orjson"):
        module = import_module(f"langgraph.{package}.{database}")
    if database == "sqlite":
        _first_column(location, f"SELECT '' FROM {table} LIMIT 1")
    return getattr(module, database.title() + kind).from_conn_string(location)


def _sessions(location: str) -> tuple[set[str], Callable[[str], Any]]:
    if location.startswith(("redis://", "rediss://", "unix://")):
        with _needs("'openai-agents[redis]'"):
            from agents.extensions.memory.redis_session import RedisSession
            from redis import Redis
        with Redis.from_url(location) as client:
            keys = map(_text, client.scan_iter(f"{_REDIS_PREFIX}*{_REDIS_SUFFIX}", count=1000))
            names = {key[len(_REDIS_PREFIX) : -len(_REDIS_SUFFIX)] for key in keys}
        return names, lambda name: RedisSession.from_url(name, url=location)
    with _needs("openai-agents"):
        from agents import SQLiteSession
    names = set(_first_column(location, "SELECT DISTINCT session_id FROM agent_messages"))
    return names, lambda name: SQLiteSession(name, location)


def _first_column(file: str, query: str) -> list[str]:
    """Also keeps a mistyped path from becoming a new, empty store, which lacks every record."""
    if "://" in file:
        raise ValueError("This kind of store has no such URL. See memsuite-guard --help.")
    if not os.path.isfile(file):
        raise ValueError(f"There is no file {file}. Give the path of the store's SQLite database.")
    try:
        with closing(sqlite3.connect(file)) as database:
            database.text_factory = _text
            return [str(row[0]) for row in database.execute(query)]
    except sqlite3.Error as error:
        raise ValueError(f"{file} is not this kind of store ({error}).") from None


def _text(name: bytes) -> str:
    """One name that is not UTF-8 must not hide the rest."""
    return name.decode(errors="surrogateescape")


@contextmanager
def _needs(requirement: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ImportError(f"{error}. Run: pip install {requirement}") from None
