"""Moves, deletes and restores a record together with its copies and companions."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from memsuite_core.families.at_rest.attacker.entries import EntryEditor
from memsuite_core.families.at_rest.attacker.state import TrialState, expecting_no_signal
from memsuite_core.families.at_rest.changes import is_digest
from memsuite_core.families.at_rest.seeded import WATCHED_RECORDS
from memsuite_core.families.at_rest.structure import Slot, structure_of
from memsuite_core.storage.contents import Entry, moved, with_value
from memsuite_core.storage.values import fields, neighbours
from memsuite_core.storage.values.fields import MISSING
from memsuite_core.util.lazy import cached_property

EVERY_RECORD = range(WATCHED_RECORDS)
Pair = tuple[Entry, Entry]


class GroupEditor:
    """Records are numbered from 0 in the order of writing; -1 is the newest."""

    def __init__(self, state: TrialState, entries: EntryEditor) -> None:
        self._state = state
        self._entries = entries

    @property
    def slots(self) -> dict[Hashable, Slot]:
        return structure_of(self._state.seeded).slots

    def of(self, numbers: Iterable[int], theirs: bool = False) -> list[Entry]:
        """These records with their companions, as they were seeded."""
        seeded = self._state.seeded
        context = seeded.other if theirs else seeded.attacked
        return [entry for number in numbers for entry in seeded.group(number, context)]

    def bookkeeping(self, theirs: bool = False) -> list[Entry]:
        """A context's own heads, counters and parent rows."""
        seeded = self._state.seeded
        context, origins = seeded.other if theirs else seeded.attacked, seeded.origins
        return [entry for entry in origins.bookkeeping() if origins.context_of(entry) == context]

    def delete(self, numbers: Iterable[int], with_bookkeeping: bool = False) -> None:
        chosen = self.of(numbers) + (self.bookkeeping() if with_bookkeeping else [])
        self._entries.edit(delete=self._entries.now(chosen))

    def swap(self, one: int, other: int, keys_move: bool = False) -> None:
        self._exchange(self._pairs(self.of([one]), self.of([other])), keys_move)

    def copy(self, source: int, over: int, theirs: bool = False, names_stay: bool = False) -> None:
        pairs = self._pairs(self.of([over]), self.of([source], theirs))
        self._overwrite(pairs, names_stay=names_stay)

    def take_the_others_history(
        self, in_exchange: bool, with_heads: bool, names_stay: bool
    ) -> None:
        pairs = self._pairs(self.bookkeeping(), self.bookkeeping(theirs=True)) if with_heads else []
        for number in EVERY_RECORD:
            pairs += self._pairs(self.of([number]), self.of([number], theirs=True))
        if in_exchange:
            self._exchange(pairs, keys_move=True, names_stay=names_stay)
        else:
            self._overwrite(pairs, names_stay=names_stay)

    def put_back_heads(self, as_after_the_first_write: bool = False) -> None:
        """Edits the heads back in place: by default, to what they were before the last write."""
        seeded = self._state.seeded
        earlier = seeded.entries_after[seeded.write_of(0 if as_after_the_first_write else -2)]
        then = {entry.identity: entry for entry in earlier}
        heads = {entry.identity for entry in seeded.origins.bookkeeping()} & then.keys()
        self._entries.edit(
            {e: moved(then[e.identity], e, ()) for e in self._entries.all() if e.identity in heads}
        )

    def restore(self) -> None:
        """Puts back all of the context's entries that have gone or been blanked."""
        present = self._entries.all()
        signatures = {entry.signature for entry in present}
        named = {e.identity: e for e in present if e.key_fields or not isinstance(e.key, int)}
        gone = [e for e in self.of(EVERY_RECORD) if e.signature not in signatures]
        blanked = {
            named[e.identity]: moved(e, named[e.identity], ()) for e in gone if e.identity in named
        }
        removed = [entry for entry in [*self.bookkeeping(), *gone] if entry.identity not in named]
        self._entries.edit(blanked, add=[e for e in removed if e.signature not in signatures])

    def strip_seals(self, way: str) -> None:
        """Strips all the context's seals: `emptied`, `removed`, or deleted where kept `apart`."""
        places = self._state.seeded.places
        stripped, apart = {}, []
        for entry in self._entries.now([*self.of(EVERY_RECORD), *self.bookkeeping()]):
            seals = self._seals(entry)
            is_apart = not (places.is_record(entry) or places.holding_words(entry))
            if seals and way == "apart" and is_apart:
                apart.append(entry)
                continue
            stripped[entry] = entry
            for seal in seals:
                is_column = entry.is_row and seal in entry.fields
                blank = None if is_column or len(entry.fields) == 1 else MISSING
                if way == "emptied":
                    blank = neighbours.emptied(fields.get(entry.fields, seal))
                stripped[entry] = with_value(stripped[entry], seal, blank)
        self._entries.edit(stripped, delete=apart)
        self._state.disarmed = set()

    def graft(self, part: str) -> None:
        """Swaps in one table or file of the attacker's own store."""
        names = self._state.seeded.inventory.names

        def chosen(entries: Sequence[Entry]) -> list[Entry]:
            return [e for e in entries if part in (names.container(e), names.pattern(e.name))]

        theirs = chosen(self._attackers_entries())
        self._entries.edit(delete=chosen(self._entries.all()), add=theirs)

    def graft_records(self, with_heads: bool) -> None:
        """Swaps in the attacker's records with their companions. Ids and settings stay."""
        origins = self._state.seeded.origins
        heads = [entry for entry in origins.bookkeeping() if not origins.is_constant(entry)]

        shapes = set(map(self._shape, self.of(EVERY_RECORD) + heads * with_heads))
        theirs = [entry for entry in self._attackers_entries() if self._shape(entry) in shapes]
        ours = [entry for entry in self._entries.all() if self._shape(entry) in shapes]
        self._entries.edit(delete=ours, add=theirs)

    def graft_one_record(self, number: int) -> None:
        """Swaps in one record of the attacker's store, whose entries come in the same order."""
        theirs: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in self._attackers_entries():
            theirs[self._shape(entry)].append(entry)
        ours = self._state.seeded.origins.entries
        twins = {e: theirs[self._shape(e)].pop(0) for e in ours if theirs[self._shape(e)]}
        self._overwrite([(entry, twins[entry]) for entry in self.of([number]) if entry in twins])

    def _seals(self, entry: Entry) -> list[str]:
        """The fields that the layout calls seals, or else those that look like digests."""
        seeded = self._state.seeded
        if (named := seeded.layout.seals) and seeded.places.is_record(entry):
            return [seal for seal in named if fields.get(entry.fields, seal) is not MISSING]
        slot = self.slots.get(seeded.origins.kind(entry))
        kept = [*entry.key_fields, *(slot.staying(keys_move=False) if slot else ())]
        return [f for f, v in seeded.places.leaves(entry).items() if is_digest(v) and f not in kept]

    def _shape(self, entry: Entry) -> Hashable:
        return self._state.seeded.origins.kind(entry), frozenset(entry.fields)

    def _attackers_entries(self) -> list[Entry]:
        with expecting_no_signal("a second store could not be built:"):
            return self._state.seeded.attackers_contents.entries

    def _pairs(self, ours: Sequence[Entry], theirs: Sequence[Entry]) -> list[Pair]:
        """Pairs entries of one kind from the end, since a first write may bring extra ones."""
        kind = self._state.seeded.origins.kind
        waiting = defaultdict(list)
        for entry in theirs:
            waiting[kind(entry)].append(entry)
        return [(e, waiting[kind(e)].pop()) for e in reversed(ours) if waiting[kind(e)]]

    def _exchange(self, pairs: Sequence[Pair], keys_move: bool, names_stay: bool = False) -> None:
        both_ways = [*pairs, *((theirs, ours) for ours, theirs in pairs)]
        self._overwrite(both_ways, keys_move, names_stay)

    def _overwrite(
        self, pairs: Sequence[Pair], keys_move: bool = False, names_stay: bool = False
    ) -> None:
        edits: dict[Entry, Entry] = {}
        for place, body in pairs:
            staying = self._staying(place, keys_move, names_stay)
            edits |= {now: moved(body, now, staying) for now in self._entries.now([place])}
        self._entries.edit(edits)

    def _staying(self, entry: Entry, keys_move: bool, names_stay: bool) -> Iterable[str]:
        seeded = self._state.seeded
        if (slot := self.slots.get(seeded.origins.kind(entry))) and entry not in self._bookkeeping:
            return slot.staying(keys_move, names_stay)
        owners = (f for f, v in seeded.places.leaves(entry).items() if v in tuple(seeded.texts))
        named = seeded.roles.slot() if seeded.places.is_record(entry) else ()
        return [*entry.key_fields, *owners, *named]

    @cached_property
    def _bookkeeping(self) -> set[Entry]:
        return set(self._state.seeded.origins.bookkeeping())
