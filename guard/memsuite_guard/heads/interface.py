"""What the guard needs of the place where it keeps its seals."""

import hashlib
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from memsuite_guard.names import Span

TABLE = "memsuite_guard_v1"

HELD = 0
ARRIVING = 1
LEAVING = 2

Scopes = tuple[str, str]
"""The scopes from the first up to, but without, the second."""


class Entry(NamedTuple):
    name: bytes
    seal: bytes
    state: int
    note: str


class Entries(Protocol):
    """One scope's entries. Its lock is held once any of these but an unsynced `change` returns."""

    async def select(self, spans: Sequence[Span], then_add: Sequence[Entry] = ()) -> list[Entry]:
        """`then_add` is synced, and leaves an entry that is already there as it is."""

    async def last(self, count: int) -> list[Entry]:
        """Those with the greatest names, in rising order."""

    async def scan(self, scopes: Scopes) -> list[tuple[str, Entry]]:
        """As the heads' own, for a caller that must not wait for a second connection."""

    async def change(self, put: Sequence[Entry], drop: Sequence[Entry], *, sync: bool) -> None:
        """All or nothing. An entry is known by its name and seal.

        Without `sync` it may wait for the next call, or for the lock to be freed.
        """

    async def scrub(self) -> None:
        """Clears every dropped entry out of the heads' files, as far as a client can."""


class Heads(Protocol):
    """With `blocking`, no coroutine here or in the entries ever suspends."""

    def lock(
        self, scopes: Sequence[str], lane: str | None = None, *, blocking: bool
    ) -> AbstractAsyncContextManager[Sequence[Entries]]:
        """Shuts out every other thread, process and host, until this one leaves or dies.

        With a `lane`, it may let in those with another lane.
        """

    async def peek(self, scope: str, spans: Sequence[Span], *, blocking: bool) -> list[Entry]:
        """Without the lock. The first hundred spans, at least, are read at one moment."""

    async def scan(self, scopes: Scopes, *, blocking: bool) -> list[tuple[str, Entry]]:
        """Every entry of these scopes, without their locks, at one moment."""

    async def scopes(self, scopes: Scopes, *, blocking: bool) -> dict[str, tuple[str, ...]]:
        """For each, the least and the greatest note of its held entries, if it has any."""


def lock_number(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)
