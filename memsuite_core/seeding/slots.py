"""Which fields of a copy or a companion stay in place when its record is moved."""

import re
from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple

from memsuite_core.seeding.watched import WATCHED_RECORDS, WatchedStore
from memsuite_core.storage.medium import Entry
from memsuite_core.storage.roles import value_of

_WHOLE_SECOND = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?|[12]\d{9}(?:\.0)?"
)


class Slot(NamedTuple):
    context: frozenset[str]
    order: frozenset[str]
    keys: frozenset[str]
    repeated: frozenset[str]
    """They name the context, though the entry's place does too. A seal or a filter may use them."""

    def staying(self, keys_move: bool, names_stay: bool = False) -> frozenset[str]:
        none = frozenset[str]()
        keys, names = none if keys_move else self.keys, self.repeated if names_stay else none
        return self.context | self.order | keys | names


def slots(watched: WatchedStore) -> dict[Hashable, Slot]:
    """For each kind of entry. A field whose values are those of the layout's slot points there."""
    by_kind: dict[Hashable, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for context in watched.texts:
        for number in range(WATCHED_RECORDS):
            for entry in watched.group(number, context):
                by_kind[watched.origins.kind(entry)][context].append(entry)
    return {kind: _slot(watched, list(each.values())) for kind, each in by_kind.items()}


def _slot(watched: WatchedStore, by_context: list[list[Entry]]) -> Slot:
    layout, places, newest = watched.layout, watched.places, by_context[-1][-1]

    def stored(*fields: str | None) -> set[str]:
        records = watched.seeded_records()
        return {str(value_of(record, field)) for record in records for field in fields if field}

    orders, keys = stored(layout.order), stored(*watched.roles.slot())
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
        found["keys"] = {*watched.roles.slot(), *newest.key_fields} - found["context"]
    return Slot(*(frozenset(found[part]) for part in Slot._fields))
