"""Connections that cost little for each round trip, and whose every wait has an end.

They talk to libpq through psycopg's `pgconn`, since a cursor costs more than the server's work.
"""

import asyncio
import math
import os
import select
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from memsuite_guard.waiting import Deadline, Turnstiles

if TYPE_CHECKING:
    from psycopg import BaseConnection

Row = list[bytes]


class Link:
    """One connection. An error closes it for good, which frees its locks."""

    def __init__(self, connection: "BaseConnection[Any]", timeout: float, blocking: bool) -> None:
        self._connection = connection
        self._server = connection.pgconn
        self._timeout = max(timeout, 1)  # A server that waits briefly for a lock is not silent.
        self._blocking = blocking
        _links.add(self)

    @classmethod
    async def open(cls, url: str, timeout: float, *, blocking: bool) -> "Link":
        import psycopg

        options: dict[str, Any] = {"autocommit": True, "connect_timeout": math.ceil(timeout)}
        try:
            if blocking:
                return cls(psycopg.connect(url, **options), timeout, blocking)
            return cls(await psycopg.AsyncConnection.connect(url, **options), timeout, blocking)
        except psycopg.errors.ConnectionTimeout:
            raise _silence(timeout) from None

    @property
    def is_closed(self) -> bool:
        return self._connection.closed

    def close(self) -> None:
        self._server.finish()

    async def run(self, statements: Sequence[str]) -> list[Row]:
        """One transaction, in which each statement sees what was committed before it began."""
        try:
            return await self._ask("; ".join(statements))
        except BaseException:
            self.close()
            raise

    async def run_unless_locked(self, statements: Sequence[str]) -> list[Row] | None:
        """None if it gave up waiting for a lock. It then holds none, and stays open."""
        from psycopg.errors import LockNotAvailable

        try:
            return await self._ask("; ".join(statements))
        except LockNotAvailable:
            await self.run(["SELECT pg_advisory_unlock_all()"])
            return None
        except BaseException:
            self.close()
            raise

    async def _ask(self, text: str) -> list[Row]:
        from psycopg import errors, pq

        server, deadline = self._server, Deadline(self._timeout)
        server.send_query(text.encode())
        while server.flush():
            await self._ready(deadline, to_write=True)
        rows: list[Row] = []
        failure = None
        while True:
            while server.is_busy():
                await self._ready(deadline, to_write=False)
                server.consume_input()
            if (result := server.get_result()) is None:
                break
            if result.status == pq.ExecStatus.FATAL_ERROR:
                failure = failure or errors.error_from_result(result)
            columns = range(result.nfields)
            rows += (
                [result.get_value(n, c) or b"" for c in columns] for n in range(result.ntuples)
            )
        if failure:
            raise failure
        return rows

    async def _ready(self, deadline: Deadline, *, to_write: bool) -> None:
        """Waits for the socket. At the deadline it returns once more, so a late answer is read."""
        socket, seconds = self._server.socket, deadline.left
        if not seconds:
            raise _silence(self._timeout)
        if not self._blocking:
            loop, ready = asyncio.get_running_loop(), asyncio.Event()
            (loop.add_writer if to_write else loop.add_reader)(socket, ready.set)
            timer = loop.call_later(seconds, ready.set)
            try:
                await ready.wait()
            finally:
                timer.cancel()
                (loop.remove_writer if to_write else loop.remove_reader)(socket)
        elif hasattr(select, "poll"):  # select() takes no descriptor past 1023.
            poller = select.poll()
            poller.register(socket, select.POLLOUT if to_write else select.POLLIN)
            poller.poll(seconds * 1000)
        else:
            select.select([socket] * (not to_write), [socket] * to_write, [], seconds)


class Pool:
    """The links of one process's sync callers, or of its async ones."""

    def __init__(self, url: str, preamble: str, size: int, timeout: float, blocking: bool) -> None:
        self.lanes = Turnstiles(1)
        """Callers that want the same lock queue here, so they keep their order."""
        self.shares = Turnstiles(max(1, size // 3))
        """Then each scope's callers pass here, so that one scope cannot take every link."""
        self.blocking = blocking
        self._url = url
        self._preamble = preamble
        self._timeout = timeout
        self._places = Turnstiles(size)
        self._idle: list[Link] = []

    async def start(
        self, statements: Sequence[str], deadline: Deadline
    ) -> tuple[Link, list[Row]] | None:
        """Takes a link, and runs these on it. If they meet a lock, it gives the link back."""
        await self._places.enter(0, deadline, blocking=self.blocking)
        try:
            link, rows = await self._run_on_any(statements)
        except BaseException:
            self._places.leave(0)
            raise
        if rows is None:
            self.give_back(link)
            return None
        return link, rows

    def give_back(self, link: Link) -> None:
        if not link.is_closed:
            self._idle.append(link)
        self._places.leave(0)

    def close(self) -> None:
        while link := self._take_idle():
            link.close()

    async def _run_on_any(self, statements: Sequence[str]) -> tuple[Link, list[Row] | None]:
        import psycopg

        if link := self._take_idle():
            # The server may have restarted. No lock is held yet, so it is safe to start again.
            with suppress(psycopg.OperationalError):
                return link, await link.run_unless_locked(statements)
        link = await Link.open(self._url, self._timeout, blocking=self.blocking)
        await link.run([self._preamble])
        return link, await link.run_unless_locked(statements)

    def _take_idle(self) -> Link | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None


def _silence(seconds: float) -> TimeoutError:
    return TimeoutError(f"The heads' server has not answered for {seconds:g} s.")


_links: weakref.WeakSet[Link] = weakref.WeakSet()


def _leave_to_the_parent() -> None:
    """A child's copy of a socket would keep the locks of a parent that has died."""
    with open(os.devnull) as nothing:
        for link in _links:
            if not link.is_closed:
                os.dup2(nothing.fileno(), link._server.socket, inheritable=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_the_parent)
