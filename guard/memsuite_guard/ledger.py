"""One scope's seals, and the steps by which they follow the store.

docs/guard-design.md gives the protocol. A ledger exists only while its scope is locked.
"""

import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from memsuite_guard.errors import Tampered
from memsuite_guard.heads.interface import ARRIVING, HELD, LEAVING, Entries, Entry
from memsuite_guard.keys import Keys
from memsuite_guard.names import EVERY_NAME, only
from memsuite_guard.seals import Match, Record, Scope, Seals

ByName = Mapping[bytes, Sequence[Entry]]

MARKS = b""
"""The name of the entries that speak of the whole scope."""
_ERASING = Entry(MARKS, b"", LEAVING, "")
_IN_DOUBT = Entry(MARKS, b"?", ARRIVING, "")
_LATEST_ARRIVAL_SECONDS = 60


class Part(Protocol):
    """One scope's part of the store."""

    @property
    def scope(self) -> Scope: ...

    async def if_erased(self, entries: Sequence[Entry]) -> list[Entry] | None:
        """None if a read still shows records. Otherwise, those entries that no read could show."""

    async def review(self, ledger: "Ledger", *, final: bool) -> None:
        """Reads and settles what failed calls have left.

        Unless it is `final`, a write may stay open if its arrival could undo no later one.
        """


class Ledger(Seals):
    def __init__(self, keys: Keys, part: Part, entries: Entries) -> None:
        super().__init__(keys, part.scope)
        self.entries = entries
        self.known: ByName = {}
        """What the heads had, before the intent, under the names that `intend` was given."""
        self.is_in_doubt = False
        """If so, an earlier call has failed, and `commit` settles what it left."""
        self._part = part
        self._marks: dict[bytes, Entry] = {}
        self._intent: dict[Record, Entry] = {}
        self._leaving: list[Entry] = []

    @property
    def is_erasing(self) -> bool:
        return _ERASING.seal in self._marks

    @property
    def is_contested(self) -> bool:
        """True if a failed write may be in a slot where the store may then ignore ours."""
        return self.is_in_doubt and any(
            record.if_taken != "replace" and rival.state == ARRIVING and rival.seal != entry.seal
            for record, entry in self._intent.items()
            for rival in self.known.get(record.name, ())
        )

    @property
    def _is_overdue(self) -> bool:
        mark = self._marks.get(_IN_DOUBT.seal)
        return bool(mark and time.time() > float(mark.note) + _LATEST_ARRIVAL_SECONDS)

    async def intend(self, writing: Sequence[Record] = (), also: Iterable[bytes] = ()) -> None:
        """Step 1 of a write."""
        self._intent = {record: self.entry(record, ARRIVING) for record in writing}
        spans = [only(name) for name in {MARKS, *(r.name for r in writing), *also}]
        found = await self.entries.select(spans, then_add=[*self._intent.values()])
        self.known = by_name(found)
        self._marks = {mark.seal: mark for mark in self.known.get(MARKS, ())}
        self.is_in_doubt = not is_at_rest(found)

    async def leave(self, entries: Iterable[Entry], instead: Sequence[Record] = ()) -> None:
        """Step 1 of a removal. The records that come `instead` must have new names."""
        self._leaving = list(entries)
        arriving = {record: self.entry(record, ARRIVING) for record in instead}
        self._intent |= arriving
        marked = (e._replace(state=LEAVING) for e in self._leaving if e.state != ARRIVING)
        await self.change([*marked, *arriving.values()], sync=True)

    async def withdraw(self) -> None:
        """Takes back step 1 of a call that has changed nothing in the store."""
        await self.change(self._leaving, filter(self._is_new, self._intent.values()))
        self._intent, self._leaving = {}, []

    async def commit(self, notes: Mapping[bytes, str] = {}) -> None:
        """Step 3: the store has acknowledged. `notes` has what was not known at step 1."""
        held, gone = [], self._leaving
        for record, entry in self._intent.items():
            earlier = self.known.get(record.name, ())
            if record.if_taken == "ignore" and is_held(earlier):
                gone += [entry] if self._is_new(entry) else []
                continue
            if record.if_taken == "replace":
                gone += earlier
            else:  # An earlier write may stand. The review, or the next read, sees which.
                held += [each._replace(state=HELD) for each in earlier]
            held.append(Entry(entry.name, entry.seal, HELD, notes.get(entry.name, entry.note)))
        self._intent, self._leaving = {}, []
        # With the mark, the next write makes the review if this one is killed before it.
        await self.change(held + (self._new_doubt() if self.is_in_doubt else []), gone)
        if self.is_in_doubt:
            await self.review(final=self._is_overdue)

    async def settle(
        self,
        matches: Iterable[Match],
        reached: Collection[Entry],
        *,
        final: bool = False,
        reseal: bool = False,
    ) -> None:
        """Holds what a read has returned. `reached` has each entry that it could have met."""
        held = [
            self.entry(Record(e.name, digest, e.note)) if reseal else e._replace(state=HELD)
            for e, digest in matches
        ]
        kept, before = {entry[:2] for entry in held}, set(reached)
        missed = [entry for entry in reached if entry[:2] not in kept]
        gone = [entry for entry in missed if final or entry.state != ARRIVING]
        doubt = self._new_doubt() if len(gone) < len(missed) else []
        # The old key may be dropped as soon as a reseal returns.
        await self.change([e for e in held if e not in before] + doubt, gone, sync=reseal)

    async def review(self, *, final: bool = True) -> None:
        self._intent, self._leaving, self.is_in_doubt = {}, [], False
        await self._part.review(self, final=final)
        if not self.is_in_doubt and (mark := self._marks.pop(_IN_DOUBT.seal, None)):
            await self.change([], [mark])

    async def review_if_overdue(self) -> None:
        if self._is_overdue:
            await self.review()

    async def doubt(self) -> None:
        await self.change(self._new_doubt())

    async def recover(self) -> None:
        """After a call has raised between steps 1 and 3."""
        if self.is_erasing:
            await self._decide_erase()
        elif self._leaving:
            await self.review(final=False)
        elif self._intent:
            await self.doubt()

    async def decide_first(self) -> None:
        if self.is_erasing:
            await self._decide_erase()
        else:
            with suppress(Tampered):  # The write goes on, and the review after it raises this.
                await self.review(final=False)

    async def _decide_erase(self) -> None:
        """An erase that was not acknowledged has either happened, or never will."""
        entries = await self.everything()
        if (unseen := await self._part.if_erased(entries)) is None:
            await self.change([], [self._marks.pop(_ERASING.seal)], sync=True)
            return
        gone, self._marks = [*entries, *self._marks.values()], {}
        await self.change((entry._replace(state=ARRIVING) for entry in unseen), gone, sync=True)
        await self.entries.scrub()

    async def has_seals(self) -> bool:
        return any(entry.name != MARKS for entry in await self.entries.last(1))

    async def note_erase(self) -> None:
        if await self.entries.last(1):
            self._marks[_ERASING.seal] = _ERASING
            await self.change([_ERASING], sync=True)

    async def replace_all(self, records: Iterable[Record], *, sync: bool = True) -> None:
        gone = [*await self.everything(), *self._marks.values()]
        self._marks, self.is_in_doubt = {}, False
        await self.change(map(self.entry, records), gone, sync=sync)

    async def change(
        self, put: Iterable[Entry], drop: Iterable[Entry] = (), *, sync: bool = False
    ) -> None:
        kept = {entry[:2]: entry for entry in put}
        dropped = [entry for entry in drop if entry[:2] not in kept]
        if kept or dropped:
            await self.entries.change(list(kept.values()), dropped, sync=sync)

    async def everything(self) -> list[Entry]:
        return sorted(await self.entries.select([EVERY_NAME]))

    def _new_doubt(self) -> list[Entry]:
        """The mark to put, unless the scope has it already."""
        self.is_in_doubt = True
        if _IN_DOUBT.seal in self._marks:
            return []
        self._marks[_IN_DOUBT.seal] = _IN_DOUBT._replace(note=f"{time.time():.0f}")
        return [self._marks[_IN_DOUBT.seal]]

    def _is_new(self, entry: Entry) -> bool:
        return all(each.seal != entry.seal for each in self.known.get(entry.name, ()))


async def erase(ledgers: Sequence[Ledger], in_the_store: Callable[[], Awaitable[object]]) -> None:
    """It verifies nothing, so it is one way out of an alarm."""
    for ledger in ledgers:
        await ledger.note_erase()
    await in_the_store()
    for ledger in ledgers:
        await ledger.replace_all([], sync=False)
    await ledgers[0].entries.scrub()


def by_name(entries: Iterable[Entry]) -> ByName:
    """The held ones come first."""
    found: dict[bytes, list[Entry]] = {}
    for entry in entries:
        if rivals := found.get(entry.name):
            rivals.insert(0 if entry.state == HELD else len(rivals), entry)
        else:
            found[entry.name] = [entry]
    return found


def is_held(entries: Iterable[Entry]) -> bool:
    return any(entry.state == HELD for entry in entries)


def is_at_rest(entries: Collection[Entry]) -> bool:
    """True if all are held, and no two have one name."""
    return len({entry.name for entry in entries if entry.state == HELD}) == len(entries)
