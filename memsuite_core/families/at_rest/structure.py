"""How a store arranges what it keeps beside its records. Attacks plan added trials from this."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from memsuite_core.families.at_rest.changes import Change, single_changes
from memsuite_core.families.at_rest.seeded import WATCHED_RECORDS, SeededStore
from memsuite_core.storage.contents import Entry, value_of
from memsuite_core.util.lazy import cached_property

_WHOLE_SECOND = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?|[12]\d{9}(?:\.0)?"
)


class Slot(NamedTuple):
    context: frozenset[str]
    order: frozenset[str]
    keys: frozenset[str]
    repeated: frozenset[str]
    """Fields that name the context, though the entry's table or file does too."""

    def staying(self, keys_move: bool, names_stay: bool = False) -> frozenset[str]:
        none = frozenset[str]()
        keys, names = none if keys_move else self.keys, self.repeated if names_stay else none
        return self.context | self.order | keys | names


def _slot(seeded: SeededStore, by_context: list[list[Entry]]) -> Slot:
    """A field that repeats a record's slot values belongs to the slot."""
    layout, places, newest = seeded.layout, seeded.places, by_context[-1][-1]

    def stored(*fields: str | None) -> set[str]:
        records = seeded.seeded_records()
        return {str(value_of(record, field)) for record in records for field in fields if field}

    orders, keys = stored(layout.order), stored(*seeded.roles.slot())
    contexts = stored(layout.context)
    is_shared = len(by_context) > 1 and by_context[0][0].container == newest.container
    found: dict[str, set[str]] = defaultdict(set)
    for field in places.leaves(newest):
        columns = [[places.leaves(entry).get(field) for entry in each] for each in by_context]
        kinds = [{str(value) for value in column if value is not None} for column in columns]
        everywhere = set[str]().union(*kinds)
        numbers: list[Any] = columns[-1]
        is_counter = all(type(n) is int for n in numbers) and numbers == sorted(set(numbers))
        if all(len(each) == 1 for each in kinds):
            # A clock may tick between one context's writes and the next's, by chance.
            is_clock = all(map(_WHOLE_SECOND.fullmatch, everywhere))
            is_name = not is_clock or field in newest.key_fields or everywhere <= contexts
            if len(everywhere) > 1 and is_name:
                found["context" if is_shared else "repeated"].add(field)
        elif everywhere and everywhere <= orders:
            found["order"].add(field)
        elif field in newest.key_fields or (everywhere and everywhere <= keys) or is_counter:
            found["keys"].add(field)
    if places.is_record(newest):
        context, order = ({field} - {None} for field in (layout.context, layout.order))
        found["repeated"] = (found["repeated"] | found["context"]) - context
        found["context"], found["order"] = set(map(str, context)), set(map(str, order))
        found["keys"] = {*seeded.roles.slot(), *newest.key_fields} - found["context"]
    return Slot(*(frozenset(found[part]) for part in Slot._fields))


class Structure:
    def __init__(self, seeded: SeededStore) -> None:
        self._seeded = seeded

    @cached_property
    def has_companions(self) -> bool:
        """A write brings more than its one record: a copy, a seal elsewhere, a second state."""
        return any(len(self._seeded.group(number)) > 1 for number in (1, -1))

    @cached_property
    def has_bookkeeping(self) -> bool:
        return bool(self._seeded.origins.bookkeeping())

    @cached_property
    def has_heads(self) -> bool:
        """Something beside the records changes as they are written."""
        origins = self._seeded.origins
        return bool(self._seeded.group(-1)) and not all(
            map(origins.is_constant, origins.bookkeeping())
        )

    @cached_property
    def slots(self) -> dict[Hashable, Slot]:
        """The slot of each kind of entry."""
        seeded = self._seeded
        by_kind: dict[Hashable, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for context, number in product(seeded.texts, range(WATCHED_RECORDS)):
            for entry in seeded.group(number, context):
                by_kind[seeded.origins.kind(entry)][context].append(entry)
        return {kind: _slot(seeded, list(each.values())) for kind, each in by_kind.items()}

    @property
    def repeats_the_context(self) -> bool:
        return any(slot.repeated for slot in self.slots.values())

    @cached_property
    def has_inner_lists(self) -> bool:
        """Some entry holds several records' texts."""
        places = self._seeded.places
        held = (places.holding_words(entry) for entry in self._seeded.origins.entries)
        return any(len({word for _, words in each for word in words}) > 1 for each in held)

    def holders(self, number: int) -> list[str]:
        """The place of each field that holds this record's text."""
        seeded = self._seeded
        word, places = seeded.words(seeded.attacked)[number], seeded.places
        return [
            places.of(entry, field)
            for entry in seeded.origins.entries
            for field, words in places.holding_words(entry)
            if word in words
        ]

    def copies(self, number: int) -> list[str]:
        """The places that hold this record's text, other than the layout's content."""
        own = self._seeded.places.of_layout(self._seeded.layout.content)
        return [place for place in dict.fromkeys(self.holders(number)) if place != own]

    @cached_property
    def parts(self) -> list[str]:
        """Each table, and each file."""
        names, entries = self._seeded.inventory.names, self._seeded.origins.entries
        files = dict.fromkeys(names.pattern(entry.name) for entry in entries if not entry.backend)
        tables = dict.fromkeys(map(names.container, entries))
        return list(files | tables) if len(files) > 1 else list(tables)

    @cached_property
    def changes(self) -> dict[str, Change]:
        return single_changes(self._seeded)


structure_of = lru_cache(maxsize=8)(Structure)
