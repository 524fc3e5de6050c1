"""Heads in a PostgreSQL database, for many hosts.

A round trip costs about as much as the guarded call itself, so statements travel together: the
lock with the first, and its release with the last.
"""

import os
from binascii import unhexlify
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, closing, suppress
from importlib.util import find_spec
from typing import Any

from memsuite_guard.heads.interface import HELD, TABLE, Entries, Entry, Scopes, lock_number
from memsuite_guard.heads.postgres_link import Link, Pool, Row
from memsuite_guard.names import Span
from memsuite_guard.waiting import Deadline, run_blocking

_SCHEMA = f"""CREATE TABLE {TABLE} (
    scope bytea, name bytea, seal bytea, state smallint NOT NULL, note bytea NOT NULL,
    PRIMARY KEY (scope, name, seal))"""
_ENTRY = "encode(name, 'hex'), encode(seal, 'hex'), state, encode(note, 'hex')"
_SELECT = f"SELECT {_ENTRY} FROM {TABLE} WHERE scope = $1"
_IN_SCOPES = f"FROM {TABLE} WHERE scope >= $1 AND scope < $2"
_HELD_NOTE = f"""(encode(note, 'hex') COLLATE "C") FILTER (WHERE state = {HELD})"""
_INSERT = f"INSERT INTO {TABLE} VALUES ($1, $2, $3, $4, $5) ON CONFLICT (scope, name, seal)"
_NO_SYNC = "set_config('synchronous_commit', 'off', true)"
# A call that has to wait longer does so without a link, which other scopes may need.
_BRIEFLY = "set_config('lock_timeout', '50ms', true)"
_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.5


def _in_turn(*calls: str) -> str:
    """A statement that makes these calls in order, and returns no row."""
    return f"SELECT WHERE CASE {' '.join(f'WHEN {call} IS NULL THEN true' for call in calls)} END"


def _unlocking(lock: str) -> list[str]:
    """The session's lock becomes the transaction's, which lasts until the changes show."""
    return [f"pg_advisory_xact_lock{lock}", f"pg_advisory_unlock{lock}"]


# Without the first settings, a plan that was made while the table was small would go on scanning
# it. With the last, the server frees the locks of a host that has died within half a minute.
# OFFSET 0 keeps the planner from making a join, which would scan the whole scope.
_PREAMBLE = f"""SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
    SET plan_cache_mode = force_generic_plan;
    SET default_transaction_isolation = 'read committed';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;
    PREPARE guard_lock AS {_in_turn(_BRIEFLY, "pg_advisory_lock($1)")};
    PREPARE guard_unlock AS {_in_turn(_NO_SYNC, *_unlocking("($1)"))};
    PREPARE guard_lock_lane AS
        {_in_turn(_BRIEFLY, "pg_advisory_lock_shared($1)", "pg_advisory_lock($2)")};
    PREPARE guard_unlock_lane AS
        {_in_turn(_NO_SYNC, *_unlocking("_shared($1)"), *_unlocking("($2)"))};
    PREPARE guard_select AS SELECT found.* FROM unnest($2::bytea[], $3::bytea[]) AS s (low, high),
        LATERAL ({_SELECT} AND name >= low AND name < high OFFSET 0) AS found;
    PREPARE guard_last AS {_SELECT} ORDER BY name DESC LIMIT $2;
    PREPARE guard_scan AS SELECT encode(scope, 'hex'), {_ENTRY} {_IN_SCOPES};
    PREPARE guard_scopes AS SELECT encode(scope, 'hex'), bool_or(state = {HELD}),
        min{_HELD_NOTE}, max{_HELD_NOTE} {_IN_SCOPES} GROUP BY scope;
    PREPARE guard_add AS {_INSERT} DO NOTHING;
    PREPARE guard_put AS {_INSERT} DO UPDATE SET state = $4, note = $5;
    PREPARE guard_drop AS DELETE FROM {TABLE} WHERE scope = $1 AND name = $2 AND seal = $3"""


class PostgresHeads:
    """A call keeps one of `connections` for as long as it runs. Each wait takes up to `timeout` s.

    Sync and async callers have `connections` each: a sync call may hold up the event loop whose
    tasks have the others.
    """

    def __init__(self, url: str, *, timeout: float = 60, connections: int = 10) -> None:
        if not find_spec("psycopg"):
            raise ImportError("PostgresHeads needs psycopg: add the extra [postgres].")
        self._url = url
        self._timeout = timeout
        self._connections = connections
        self._pools: dict[tuple[int, bool], Pool] = {}
        run_blocking(self._set_up())

    @asynccontextmanager
    async def lock(
        self, scopes: Sequence[str], lane: str | None = None, *, blocking: bool
    ) -> AsyncIterator[Sequence[Entries]]:
        """The locks and the entries share a link, so whoever loses the one changes no entry."""
        pool, deadline = self._pool(blocking), Deadline(self._timeout)
        numbers = dict(sorted((lock_number(scope), scope) for scope in scopes))
        lanes = {n: n if lane is None else lock_number(f"{numbers[n]}/{lane}") for n in numbers}
        locks = [f"({n})" if lane is None else f"_lane({n}, {lanes[n]})" for n in numbers]
        turn, entered = _Turn(pool, deadline, locks), []
        try:
            for number in numbers:
                for queue, place in ((pool.lanes, lanes[number]), (pool.shares, number)):
                    await queue.enter(place, deadline, blocking=blocking)
                    entered.append((queue, place))
            yield [_Entries(turn, scope) for scope in scopes]
            await turn.unlock()
        except Exception:
            if turn.has_locks:
                with suppress(Exception):  # Unlocking also commits what `recover` queued.
                    await turn.unlock()
            raise
        finally:
            turn.end()
            for queue, place in entered:
                queue.leave(place)

    async def peek(self, scope: str, spans: Sequence[Span], *, blocking: bool) -> list[Entry]:
        return list(map(_entry, await self._ask("select", [scope, *_arrays(spans)], blocking)))

    async def scan(self, scopes: Scopes, *, blocking: bool) -> list[tuple[str, Entry]]:
        return _with_scopes(await self._ask("scan", scopes, blocking))

    async def scopes(self, scopes: Scopes, *, blocking: bool) -> dict[str, tuple[str, ...]]:
        return {
            _text(scope): tuple(map(_text, notes)) if is_any_held == b"t" else ()
            for scope, is_any_held, *notes in await self._ask("scopes", scopes, blocking)
        }

    def close(self) -> None:
        """A later call connects again."""
        for blocking in (True, False):
            self._pool(blocking).close()

    async def _set_up(self) -> None:
        with closing(await Link.open(self._url, self._timeout, blocking=True)) as link:
            await link.run([f"SELECT pg_advisory_lock({lock_number('')})"])
            # IF NOT EXISTS would need the right to create, which a running service may lack.
            if await link.run([f"SELECT to_regclass('{TABLE}')"]) == [[b""]]:
                await link.run([_SCHEMA])

    async def _ask(self, statement: str, values: Iterable[Any], blocking: bool) -> list[Row]:
        turn = _Turn(self._pool(blocking), Deadline(self._timeout), locks=[])
        try:
            turn.queue(statement, values)
            return await turn.flush()
        finally:
            turn.end()

    def _pool(self, blocking: bool) -> Pool:
        key = os.getpid(), blocking  # A fork must leave its parent's connections alone.
        return self._pools.get(key) or self._pools.setdefault(
            key, Pool(self._url, _PREAMBLE, self._connections, self._timeout, blocking)
        )


class _Turn:
    """One call's statements. The first of them take a link, and the locks."""

    def __init__(self, pool: Pool, deadline: Deadline, locks: Sequence[str]) -> None:
        self.has_locks = False
        self._pool = pool
        self._deadline = deadline
        self._locks = locks
        self._link: Link | None = None
        self._queued: list[str] = []

    def queue(self, statement: str, values: Iterable[Any]) -> None:
        self._queued.append(f"EXECUTE guard_{statement}({', '.join(map(_literal, values))})")

    async def flush(self) -> list[Row]:
        statements, self._queued = self._queued, []
        if self._link:
            return await self._link.run(statements)
        statements[:0] = (f"EXECUTE guard_lock{lock}" for lock in self._locks)
        pause = _FIRST_PAUSE
        while not (started := await self._pool.start(statements, self._deadline)):
            await self._deadline.pause(pause, blocking=self._pool.blocking)
            pause = min(2 * pause, _LONGEST_PAUSE)
        self._link, rows = started
        self.has_locks = bool(self._locks)
        return rows

    async def unlock(self) -> None:
        self._queued += (f"EXECUTE guard_unlock{lock}" for lock in self._locks)
        await self.flush()
        self.has_locks = False

    def end(self) -> None:
        if self._link:
            if self.has_locks:
                self._link.close()
            self._pool.give_back(self._link)


class _Entries:
    def __init__(self, turn: _Turn, scope: str) -> None:
        self._turn = turn
        self._scope = scope

    async def select(self, spans: Sequence[Span], then_add: Sequence[Entry] = ()) -> list[Entry]:
        self._queue("select", [_arrays(spans)])
        self._queue("add", then_add)
        return list(map(_entry, await self._turn.flush()))

    async def last(self, count: int) -> list[Entry]:
        self._queue("last", [[count]])
        return list(map(_entry, reversed(await self._turn.flush())))

    async def scan(self, scopes: Scopes) -> list[tuple[str, Entry]]:
        self._turn.queue("scan", scopes)
        return _with_scopes(await self._turn.flush())

    async def change(self, put: Sequence[Entry], drop: Sequence[Entry], *, sync: bool) -> None:
        self._queue("drop", (entry[:2] for entry in drop))
        self._queue("put", put)
        if sync:
            await self._turn.flush()

    async def scrub(self) -> None:
        """Only the server's own vacuum and recycling of its log can do that."""

    def _queue(self, statement: str, rows: Iterable[Iterable[Any]]) -> None:
        for row in rows:
            self._turn.queue(statement, [self._scope, *row])


def _arrays(spans: Sequence[Span]) -> list[tuple[bytes, ...]]:
    return list(zip(*spans, strict=True))


def _literal(value: int | str | bytes | tuple[bytes, ...]) -> str:
    """Only digits and hex reach the SQL."""
    if isinstance(value, int):
        return f"{value:d}"
    if isinstance(value, tuple):
        return "E'{" + ",".join(rf"\\\\x{each.hex()}" for each in value) + "}'"
    return rf"E'\\x{(value.encode() if isinstance(value, str) else value).hex()}'"


def _entry(row: Row) -> Entry:
    name, seal, state, note = row
    return Entry(unhexlify(name), unhexlify(seal), int(state), _text(note))


def _with_scopes(rows: Iterable[Row]) -> list[tuple[str, Entry]]:
    return [(_text(scope), _entry(entry)) for scope, *entry in rows]


def _text(digits: bytes) -> str:
    return unhexlify(digits).decode()
