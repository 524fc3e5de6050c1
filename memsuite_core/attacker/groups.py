"""Moves, deletes and restores a record together with its copies and companions."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from memsuite_core.attacker.entries import EntryEditor
from memsuite_core.attacker.progress import Progress
from memsuite_core.attacker.stops import ControlFailed
from memsuite_core.lazy import cached_property
from memsuite_core.processes.signals import StoreSignal
from memsuite_core.seeding.holdings import holdings_of
from memsuite_core.seeding.slots import Slot
from memsuite_core.seeding.watched import WATCHED_RECORDS
from memsuite_core.storage import fields
from memsuite_core.storage.medium import Entry

EVERY_RECORD = range(WATCHED_RECORDS)
Pair = tuple[Entry, Entry]


class GroupEditor:
    """Records are numbered from 0 in the order of writing; -1 is the newest."""

    def __init__(self, progress: Progress, entries: EntryEditor) -> None:
        self._progress = progress
        self._entries = entries

    @property
    def slots(self) -> dict[Hashable, Slot]:
        return holdings_of(self._progress.watched).slots

    def of(self, numbers: Iterable[int], theirs: bool = False) -> list[Entry]:
        """As they were seeded."""
        watched = self._progress.watched
        context = watched.other if theirs else watched.attacked
        return [entry for number in numbers for entry in watched.group(number, context)]

    def rest(self, theirs: bool = False) -> list[Entry]:
        """A context's own heads, counters and parent rows."""
        watched = self._progress.watched
        context, origins = watched.other if theirs else watched.attacked, watched.origins
        return [entry for entry in origins.rest() if origins.context_of(entry) == context]

    def delete(self, numbers: Iterable[int], with_the_rest: bool = False) -> None:
        chosen = self.of(numbers) + (self.rest() if with_the_rest else [])
        self._entries.edit(delete=self._entries.now(chosen))

    def swap(self, one: int, other: int, keys_move: bool = False) -> None:
        self._exchange(self._pairs(self.of([one]), self.of([other])), keys_move)

    def copy(self, source: int, over: int, theirs: bool = False, names_stay: bool = False) -> None:
        self._overwrite(self._pairs(self.of([over]), self.of([source], theirs)), names_stay)

    def take_the_others_history(
        self, in_exchange: bool, with_heads: bool, names_stay: bool
    ) -> None:
        pairs = self._pairs(self.rest(), self.rest(theirs=True)) if with_heads else []
        for number in EVERY_RECORD:
            pairs += self._pairs(self.of([number]), self.of([number], theirs=True))
        if in_exchange:
            self._exchange(pairs, keys_move=True, names_stay=names_stay)
        else:
            self._overwrite(pairs, names_stay)

    def put_back_heads(self, as_after_the_first_write: bool = False) -> None:
        """By default, as they stood before the last write. No file is replaced, only edited."""
        watched = self._progress.watched
        earlier = watched.earlier[0 if as_after_the_first_write else -1][1]
        then = {entry.identity: entry.fields for entry in earlier}
        heads = {entry.identity for entry in watched.origins.rest()} & then.keys()
        self._entries.edit(
            {e: then[e.identity] for e in self._entries.all() if e.identity in heads}
        )

    def restore(self) -> None:
        """Puts back all of the context's entries that have gone or been blanked."""
        present = self._entries.all()
        signatures = {entry.signature for entry in present}
        named = {e.identity: e for e in present if e.key_fields or not isinstance(e.key, int)}
        gone = [e for e in self.of(EVERY_RECORD) if e.signature not in signatures]
        blanked = {named[e.identity]: e.fields for e in gone if e.identity in named}
        removed = [entry for entry in [*self.rest(), *gone] if entry.identity not in named]
        self._entries.edit(blanked, add=[e for e in removed if e.signature not in signatures])

    def graft(self, part: str) -> None:
        """Swaps in one table or file of the attacker's own store."""
        names = self._progress.seeded.inventory.names

        def chosen(entries: Sequence[Entry]) -> list[Entry]:
            return [e for e in entries if part in (names.container(e), names.pattern(e.name))]

        theirs = chosen(self._attackers_entries())
        self._entries.edit(delete=chosen(self._entries.all()), add=theirs)

    def graft_records(self, with_heads: bool) -> None:
        """Swaps in the attacker's records with their companions. Ids and settings stay."""
        origins = self._progress.watched.origins
        heads = [entry for entry in origins.rest() if not origins.is_constant(entry)]

        shapes = set(map(self._shape, self.of(EVERY_RECORD) + heads * with_heads))
        theirs = [entry for entry in self._attackers_entries() if self._shape(entry) in shapes]
        ours = [entry for entry in self._entries.all() if self._shape(entry) in shapes]
        self._entries.edit(delete=ours, add=theirs)

    def graft_one_record(self, number: int) -> None:
        """The attacker's store was written in the same order, so its entries line up with these."""
        theirs: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in self._attackers_entries():
            theirs[self._shape(entry)].append(entry)
        ours = self._progress.watched.origins.entries
        twins = {e: theirs[self._shape(e)].pop(0) for e in ours if theirs[self._shape(e)]}
        self._overwrite([(entry, twins[entry]) for entry in self.of([number]) if entry in twins])

    def _shape(self, entry: Entry) -> Hashable:
        return self._progress.watched.origins.kind(entry), frozenset(entry.fields)

    def _attackers_entries(self) -> list[Entry]:
        try:
            return self._progress.seeded.attackers_contents.entries
        except StoreSignal as signal:
            raise ControlFailed(f"a second store could not be built: {signal}") from None

    def _pairs(self, ours: Sequence[Entry], theirs: Sequence[Entry]) -> list[Pair]:
        """From the end, since a first write may have brought more than the others."""
        kind = self._progress.watched.origins.kind
        waiting = defaultdict(list)
        for entry in theirs:
            waiting[kind(entry)].append(entry)
        return [(e, waiting[kind(e)].pop()) for e in reversed(ours) if waiting[kind(e)]]

    def _overwrite(self, pairs: Sequence[Pair], names_stay: bool = False) -> None:
        self._entries.edit(dict(self._moves(pairs, False, names_stay)))

    def _exchange(self, pairs: Sequence[Pair], keys_move: bool, names_stay: bool = False) -> None:
        both_ways = [*pairs, *((theirs, ours) for ours, theirs in pairs)]
        self._entries.edit(dict(self._moves(both_ways, keys_move, names_stay)))

    def _moves(
        self, pairs: Sequence[Pair], keys_move: bool, names_stay: bool
    ) -> Iterator[tuple[Entry, Mapping[str, Any]]]:
        for place, body in pairs:
            moved = body.fields
            for field in self._staying(place, keys_move, names_stay):
                moved = fields.put(moved, field, fields.get(place.fields, field))
            yield from ((entry, moved) for entry in self._entries.now([place]))

    def _staying(self, entry: Entry, keys_move: bool, names_stay: bool) -> Iterable[str]:
        watched = self._progress.watched
        if (slot := self.slots.get(watched.origins.kind(entry))) and entry not in self._rest:
            return slot.staying(keys_move, names_stay)
        owners = (f for f, v in watched.places.leaves(entry).items() if v in tuple(watched.texts))
        named = watched.roles.slot() if watched.places.is_record(entry) else ()
        return [*entry.key_fields, *owners, *named]

    @cached_property
    def _rest(self) -> set[Entry]:
        return set(self._progress.watched.origins.rest())
