"""One session's reads and writes, each a step of the protocol under the session's lock."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from memsuite_guard.errors import Tampered
from memsuite_guard.fetching import fetch
from memsuite_guard.guard import Guard, Intent
from memsuite_guard.heads.interface import ARRIVING, HELD, LEAVING, Entry
from memsuite_guard.keys import digest_of
from memsuite_guard.ledger import MARKS, Ledger, erase
from memsuite_guard.names import name_of, parts_of
from memsuite_guard.openai_agents.alignment import align
from memsuite_guard.seals import Match, Record, Scope

if TYPE_CHECKING:
    from agents.memory import Session

T = TypeVar("T")
Items = list[Any]

_ALL = 2**31 - 1  # None would mean the session's own limit.


def fixed(items: Items) -> Items:
    """A copy as the store will return it. The caller may change its own meanwhile."""
    copy: Items = json.loads(json.dumps(items))
    return copy


def whole_read(read: Awaitable[T]) -> Awaitable[T]:
    """Finishes a cancelled read, whose open cursor would give later aiosqlite reads stale rows."""
    return asyncio.shield(read)


class Verified(NamedTuple):
    items: Items
    entries: list[Entry]
    """The seal of each item."""


class Conversation:
    def __init__(self, guard: Guard, scope: Scope, session: "Session") -> None:
        self.scope = scope
        self._guard = guard
        self._session = session

    async def run(
        self,
        work: Callable[[Ledger], Awaitable[T]],
        otherwise: Callable[[], Awaitable[T]] | None = None,
    ) -> T:
        """`work` has the session's lock. `otherwise` follows an alarm that is not enforced."""

        async def locked() -> T:
            async with self._guard.ledgers([Intent(self)], blocking=False) as (ledger,):
                return await work(ledger)

        return await self._guard.watch(locked(), otherwise, blocking=False)

    async def latest(self, ledger: Ledger, count: int) -> Verified:
        entries = await ledger.entries.last(count)
        if not ledger.is_in_doubt and all(entry.state == HELD for entry in entries):
            items, digests = await self._fetch(count)
            if len(items) == len(entries) and all(map(ledger.vouches, entries, digests)):
                return Verified(items, entries)
        items, entries = await self.whole(ledger)
        return Verified(items[-count:], entries[-count:])

    async def whole(self, ledger: Ledger) -> Verified:
        await ledger.review_if_overdue()
        return await self.settled(ledger, final=False)

    async def review(self, ledger: Ledger, *, final: bool) -> None:
        """Always final, since a late batch would come after the later ones."""
        await self.settled(ledger, final=True)

    async def reseal(self, ledger: Ledger) -> None:
        await self.settled(ledger, final=True, reseal=True)

    async def if_erased(self, entries: Sequence[Entry]) -> list[Entry] | None:
        with suppress(Tampered):
            return None if (await self._fetch(1))[0] else []
        return None

    async def add(self, ledger: Ledger, items: Items) -> None:
        first = await self._next_serial(ledger)
        await ledger.intend(_records(map(digest_of, items), first, str(first)))
        await self._session.add_items(items)
        await ledger.commit()

    async def pop(
        self, ledger: Ledger, validate: Callable[[Any], None] | None, popped: Items
    ) -> None:
        """What the store gives goes into `popped`, even if an alarm follows."""
        items, entries = await self.latest(ledger, 1)
        if not items:
            return
        if validate:
            validate(items[0])
        await ledger.leave([entries[0]._replace(note="")])
        popped.append(await fetch(self.scope, self._session.pop_item(), self._control))
        ledger.match(entries, digest_of(popped[0]))
        await ledger.commit()

    async def replace(
        self,
        ledger: Ledger,
        old: Sequence[Entry],
        new: Items,
        in_the_store: Callable[[], Awaitable[bool]],
        expired: Sequence[Entry] = (),
    ) -> bool:
        """In one step of the store's, `new` takes the place of the last items, and `expired` go."""
        first = await self._next_serial(ledger)
        going = [entry._replace(note=f"before {first}") for entry in expired]
        going += [entry._replace(note=str(first)) for entry in old]
        await ledger.leave(going, _records(map(digest_of, new), first, str(first)))
        is_replaced = await in_the_store()
        await (ledger.commit() if is_replaced else ledger.withdraw())
        return is_replaced

    async def clear(self, ledger: Ledger) -> None:
        await erase([ledger], self._session.clear_session)

    async def adopt(self, ledger: Ledger, *, replace: bool) -> None:
        if replace or not await ledger.has_seals():
            await ledger.replace_all(_records((await self._fetch(_ALL))[1], 0))

    async def accept_restore(self, ledger: Ledger) -> None:
        digests = (await self._fetch(_ALL))[1]
        _aligned(ledger, await ledger.everything(), digests, may_end_early=True)
        await ledger.replace_all(_records(digests, 0))

    async def settled(self, ledger: Ledger, *, final: bool, reseal: bool = False) -> Verified:
        (items, digests), entries = await self._fetch(_ALL), await ledger.everything()
        found = _aligned(ledger, entries, digests)
        # The first look decides a removal, and with it the items that were to replace the removed.
        final |= any(entry.state == LEAVING for entry in entries)
        await ledger.settle(map(Match, found, digests), entries, final=final, reseal=reseal)
        return Verified(items, [entry._replace(state=HELD) for entry in found])

    async def _fetch(self, count: int) -> tuple[Items, list[bytes]]:
        async def read() -> tuple[Items, list[bytes]]:
            items = await whole_read(self._session.get_items(count))
            return items, [digest_of(item) for item in items]

        return await fetch(self.scope, read(), self._control)

    async def _control(self) -> None:
        # A session that takes zero for no limit meets the same record, and fails in the same way.
        with suppress(json.JSONDecodeError):
            await self._session.get_items(0)

    async def _next_serial(self, ledger: Ledger) -> int:
        """Also puts the session in doubt if its last entry is from a call that was killed."""
        last = [entry for entry in await ledger.entries.last(1) if entry.name != MARKS]
        if last and last[0].state != HELD:
            await ledger.doubt()
        return int(parts_of(last[0].name)[1]) + 1 if last else 0


def _aligned(
    ledger: Ledger, entries: Sequence[Entry], digests: Sequence[bytes], may_end_early: bool = False
) -> list[Entry]:
    found = align(entries, digests, ledger.vouches, may_end_early=may_end_early)
    if found is not None:
        return found
    sealed = [entry for entry in entries if entry.state != ARRIVING]
    if len(digests) == len(sealed):
        raise ledger.alarm("changed", sealed)
    raise ledger.alarm("missing" if len(digests) < len(sealed) else "unsealed", sealed)


def _records(digests: Iterable[bytes], first: int, note: str = "") -> list[Record]:
    return [
        Record(name_of("i", f"{serial:016}"), digest, note)
        for serial, digest in enumerate(digests, first)
    ]
