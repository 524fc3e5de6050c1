"""The keys, the heads and the alarms, which every guarded store of an application shares."""

import inspect
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, TypeVar

from memsuite_guard.errors import Tampered
from memsuite_guard.heads.interface import HELD, Entry, Heads
from memsuite_guard.keys import Keys
from memsuite_guard.ledger import MARKS, Ledger, Part, is_at_rest
from memsuite_guard.names import Span, is_text, only
from memsuite_guard.report import Report
from memsuite_guard.seals import Kind, Record, Scope, Seals
from memsuite_guard.waiting import in_own_loop

T = TypeVar("T")

_log = logging.getLogger("memsuite_guard")


class Intent(NamedTuple):
    """A scope to lock, what will be written there, and further names to look up."""

    part: Part
    writing: Sequence[Record] = ()
    also: Collection[bytes] = ()


class Guard:
    """The first key seals, and any key verifies. Safe to share between threads and tasks.

    Each alarm is logged, and passed to `on_alarm`. With `enforce=False` it is not raised.
    """

    def __init__(
        self,
        keys: Sequence[bytes],
        heads: Heads,
        *,
        on_alarm: Callable[[Tampered], object] | None = None,
        enforce: bool = True,
    ) -> None:
        if not hasattr(heads, "lock"):
            raise TypeError("heads must be SqliteHeads(path) or PostgresHeads(url).")
        if on_alarm is not None and not callable(on_alarm):
            raise TypeError("on_alarm must be a function that takes the alarm.")
        if not isinstance(enforce, bool):  # An unset variable must not turn the guard off.
            raise TypeError("enforce must be True or False.")
        self._keys = Keys(keys)
        self._on_alarm = on_alarm
        self.heads = heads
        self.enforce = enforce

    @asynccontextmanager
    async def ledgers(
        self, intents: Sequence[Intent], *, blocking: bool, lane: str | None = None
    ) -> AsyncIterator[list[Ledger]]:
        """Locks the scopes, decides what cannot wait, and takes step 1 of the writes."""
        scopes = [intent.part.scope.text for intent in intents]
        while True:
            async with self.heads.lock(scopes, lane, blocking=blocking) as tables:
                ledgers = []
                for (part, writing, also), entries in zip(intents, tables, strict=True):
                    ledgers.append(ledger := Ledger(self._keys, part, entries))
                    await ledger.intend(writing, also)
                    if lane is None and (ledger.is_erasing or ledger.is_contested):
                        await ledger.withdraw()
                        await ledger.decide_first()
                        await ledger.intend(writing, also)
                if lane is not None and any(ledger.is_in_doubt for ledger in ledgers):
                    # Beside other writers, it could not tell a failed call from a running one.
                    for ledger in ledgers:
                        await ledger.withdraw()
                    lane = None
                    continue
                try:
                    yield ledgers
                except Exception:
                    with suppress(Exception):  # Then the next call does it, as after a kill.
                        for ledger in ledgers:
                            await ledger.recover()
                    raise
                return

    def seals(self, scope: Scope) -> Seals:
        return Seals(self._keys, scope)

    async def peek(
        self, scope: Scope, spans: Sequence[Span], *, blocking: bool
    ) -> list[Entry] | None:
        """The entries, without the lock. None unless they are at rest."""
        found = await self.heads.peek(scope.text, [only(MARKS), *spans], blocking=blocking)
        return found if is_at_rest(found) else None

    async def ids(self, kind: Kind, store: str, *, blocking: bool) -> set[str]:
        """The scopes of one store in which there must be a record."""
        found = await self.heads.scopes(Scope(kind, store, "").and_below, blocking=blocking)
        return {Scope.of(scope).id for scope, notes in found.items() if notes}

    async def watch(
        self,
        call: Awaitable[T],
        otherwise: Callable[[], Awaitable[T]] | None = None,
        *,
        blocking: bool,
    ) -> T:
        """Every public call goes through here once. `otherwise` answers it if `enforce` is off."""
        try:
            return await call
        except Tampered as alarm:
            await self.report(alarm, blocking=blocking)
            if self.enforce or otherwise is None:
                raise
        return await otherwise()

    async def watch_write(self, write: Awaitable[None], *, blocking: bool) -> None:
        """A write can raise an alarm only after it is made, so nothing is left to do then."""
        try:
            await self.watch(write, blocking=blocking)
        except Tampered:
            if self.enforce:
                raise

    async def report(self, alarm: Tampered, *, blocking: bool) -> None:
        """No lock is held here, so `on_alarm` may call the store."""
        _log.error("%s", str(alarm))
        try:
            if self._on_alarm and inspect.isawaitable(answer := self._on_alarm(alarm)):
                in_own_loop(answer) if blocking else await answer
        except Exception:
            _log.exception("on_alarm failed.")

    async def each(
        self,
        kind: Kind,
        store: str,
        ids: Sequence[str],
        stored_ids: Callable[[], Awaitable[set[str]]],
        work: Callable[[str], Awaitable[object]],
        *,
        blocking: bool,
    ) -> Report:
        """Upkeep on these scopes. With no ids, on all that the heads or the store name."""
        names, nameless = set(), None
        if not ids:
            names = await self.ids(kind, store, blocking=blocking)
            try:
                names |= await stored_ids()
            except Tampered as alarm:
                nameless = alarm

        async def one(name: str) -> None:
            if not ids and not is_text(name):
                raise Tampered(name, "unreadable", kind)
            await work(name)

        report = await Report.of(
            kind, ids or sorted(names), lambda name: self.watch(one(name), blocking=blocking)
        )
        if nameless and all(each.check != nameless.check for each in report.refused):
            await self.report(nameless, blocking=blocking)
            report.refused.append(nameless)
        return report

    async def adopt_once(
        self, kind: Kind, store: str, adopt: Callable[[], Awaitable[Report]]
    ) -> Report:
        """Left in a start-up script, adopting would trust every scope that an attacker adds."""
        marker = [json.dumps(["adopted", store, kind])]
        async with self.heads.lock(marker, blocking=True) as (entries,):
            if await entries.last(1):
                raise ValueError(
                    f"This store has been adopted already. To trust one {kind} as it stands, "
                    "give its id."
                )
        report = await adopt()
        if not report.unchecked:
            async with self.heads.lock(marker, blocking=True) as (entries,):
                await entries.change([Entry(MARKS, b"", HELD, "")], [], sync=True)
        return report
