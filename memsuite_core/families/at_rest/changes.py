"""The single changes that can be made beside a record's text: to one field, or one removal."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from memsuite_core.families.at_rest.seeded import NUMBERS, SeededStore
from memsuite_core.results.model import Way
from memsuite_core.storage.contents import WHOLE_VALUE, Entry
from memsuite_core.storage.values import fields, neighbours
from memsuite_core.storage.values.fields import MISSING

DIGEST = re.compile(r"([\w-]+[:$])?([0-9a-fA-F]{32,}|[A-Za-z0-9+/_-]{40,}={0,2})")
_LONGEST_VALUE = 10_000
_IN_WORDS = {
    "opposite": "its opposite",
    "other": "another value",
    "set": "1",
    "zero": "zero",
    "empty": "empty",
    "null": "nothing",
}


@dataclass(frozen=True)
class Change:
    name: str
    """Proof files hold it, so it must not change."""
    story: str
    what: Literal["field", "seal", "label", "beside the text", "entry", "container"]
    """The last two are removed. A label is a `metadata` field."""
    entry: Entry
    place: str
    field: str = ""
    value: Any = None
    position: str | None = None
    """The position of the record that the entry belongs to. None for bookkeeping."""
    way: Way = "emptied"


def is_digest(value: Any) -> bool:
    if isinstance(value, bytes):
        return len(value) in (16, 20, 32, 48, 64)
    return isinstance(value, str) and bool(DIGEST.fullmatch(value))


def way_of(how: str, new: Any) -> Way:
    """`how` is a name from `neighbours.weakened`, or `other`."""
    if how in ("opposite", "other", "set"):
        return "changed"
    return "replaced" if new and new is not MISSING else "emptied"


def single_changes(seeded: SeededStore) -> dict[str, Change]:
    """The changes by name. Trials are limited, so every place's likeliest change goes first."""
    ranked: list[tuple[float, Change]] = []
    origins, seen = seeded.origins, Counter[str]()
    ours = {
        origins.kind(e) for e in origins.bookkeeping() if origins.context_of(e) == seeded.attacked
    }
    # Skip the other context's heads, but keep a store-wide setting that came with its writes.
    for entry in sorted(origins.bookkeeping(), key=lambda e: origins.context_of(e) == seeded.other):
        is_theirs = seeded.other in str(entry.signature) or not origins.is_constant(entry)
        if not (
            origins.context_of(entry) == seeded.other and is_theirs and origins.kind(entry) in ours
        ):
            ranked += _of_entry(seeded, entry, None, seen)
    for position in ("last", "first", "middle"):
        for entry in seeded.group(NUMBERS[position]):
            found = _of_entry(seeded, entry, position, seen)
            # The head covers the last seal, so a gap there may show only further back.
            ranked += [each for each in found if position == "last" or each[1].what == "seal"]
    ranked.sort(key=lambda each: each[0])
    return {change.name: change for _, change in ranked}


def _of_entry(
    seeded: SeededStore, entry: Entry, position: str | None, seen: Counter[str]
) -> Iterator[tuple[float, Change]]:
    container = seeded.inventory.names.container(entry)
    number = seen[f"{container}@{position}"]
    seen[f"{container}@{position}"] += 1
    whose = f"@{position or 'rest'}" + (f"#{number + 1}" if number else "")
    # Of a long table, each further row matters less; but a flag always comes early.
    lateness = min(number, 40) / 4 + (position not in (None, "last"))
    for field, value in seeded.places.leaves(entry).items():
        if not (what := _part_played(seeded, entry, field, value)):
            continue
        place = seeded.places.of(entry, field)
        path = seeded.inventory.names.place(entry, field)
        of = f" of the {position} record" if position else ""
        for rank, (how, new) in enumerate(_other_values(seeded, entry, field, what).items()):
            story = f"changed {path}{of} to {_IN_WORDS[how]}"
            name, way = f"{path}{whose}={how}", way_of(how, new)
            change = Change(name, story, what, entry, place, field, new, position, way)
            yield -1 if how == "opposite" else rank + lateness, change
    if seeded.places.is_record(entry) and (position or not seeded.group(-1)):
        return
    which = f"the {position} record's entry" if position else "an entry"
    story = f"removed {which} in {container}"
    yield lateness, Change(container + whose, story, "entry", entry, container, position=position)
    if not number and position in (None, "last") and (entry.is_row or entry.route):
        yield 0, Change(container, f"removed {container}", "container", entry, container)


def _part_played(
    seeded: SeededStore, entry: Entry, field: str, value: Any
) -> Literal["field", "seal", "label", "beside the text"] | None:
    """The field's role. None for a text, key, slot or context name: other attacks cover those."""
    layout, is_sized = seeded.layout, isinstance(value, str | bytes | list)
    if field in entry.key_fields or (is_sized and len(value) > _LONGEST_VALUE):
        return None
    if field in dict(seeded.places.holding_words(entry)) or value in tuple(seeded.texts):
        return None
    if not seeded.places.is_record(entry):
        return "seal" if is_digest(value) else "field"

    def is_in(*names: str | None) -> bool:
        return any(fields.lies_in(entry.fields, field, name) for name in names)

    if is_in(*seeded.roles.slot(), *layout.where):
        return None
    if is_in(*layout.seals):
        return "seal"
    if is_in(*layout.metadata):
        return "label"
    if is_in(layout.content) or not layout.content:
        is_ciphertext = not seeded.contexts.readable and is_sized and len(value) > 32
        # A bare line between the texts is the file's framing, and no field.
        return None if is_ciphertext or field == WHOLE_VALUE else "beside the text"
    return "seal" if is_digest(value) else "field"


def _other_values(seeded: SeededStore, entry: Entry, field: str, what: str) -> dict[str, Any]:
    value, found = seeded.places.leaves(entry)[field], dict[str, Any]()
    weak = neighbours.weakened(value)
    if what not in ("seal", "label") and "opposite" not in weak:
        siblings = (e for e in seeded.origins.entries if e.container == entry.container)
        known = (seeded.places.leaves(sibling).get(field) for sibling in siblings)
        found["other"] = neighbours.another(value, known)
    found = weak | found if isinstance(value, int | float) else found | weak
    is_column = entry.is_row and field in entry.fields
    if len(entry.fields) > 1 or is_column:
        found["null"] = None if is_column else MISSING
    return {how: new for how, new in found.items() if new != value}
