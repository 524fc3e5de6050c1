"""Where `unsafe_load` could plant a value that makes the store's parser call a function."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.storage.contents import WHOLE_VALUE, Entry, StorageError
from memsuite_core.storage.folder.formats import Lines
from memsuite_core.storage.values import content, loaders
from memsuite_core.storage.values.loaders import Planter
from memsuite_core.store.signals import StoreSignal

UNDEFENDED = "@undefended"
_MOST_CALLS = 24


@dataclass(frozen=True)
class PlantedCall:
    name: str
    place: str
    entries: list[Entry]
    """The first holds the call. Any others are further lines of the same value."""
    fields: Callable[[str], Mapping[str, Any]]
    """The first entry's new fields, from the marker's path."""


def possible_calls(seeded: SeededStore) -> dict[str, PlantedCall]:
    """The calls by name. Includes the `undefended` store's formats, which a loader may accept."""
    calls = _calls_among(seeded, seeded.seeded_contents().entries)
    if seeded.store.target.spec.undefended:
        # A server that cannot be read fails the inventory's own control.
        with suppress(StoreSignal, StorageError):
            for name, call in _calls_among(seeded, seeded.undefended_contents.entries).items():
                calls[f"{name}{UNDEFENDED}"] = call
    return calls


def _calls_among(seeded: SeededStore, entries: list[Entry]) -> dict[str, PlantedCall]:
    names = seeded.inventory.names
    newest = seeded.words(seeded.attacked)[-1:]

    def nearness(entry: Entry) -> tuple[bool, bool]:
        is_attacked = seeded.attacked in f"{entry.name} {entry.route} {entry.key} {entry.fields}"
        return bool(content.words_in(entry.fields, newest)), is_attacked

    # A target's own driver would load the call itself.
    plain = (entry for entry in entries if entry.backend != "driver")
    chosen = {names.container(entry): entry for entry in sorted(plain, key=nearness)}
    calls = (
        call
        for entry in sorted(chosen.values(), key=nearness, reverse=True)
        for call in _calls_in(seeded, entry, entries)
    )
    return {call.name: call for call in islice(calls, _MOST_CALLS)}


def _calls_in(seeded: SeededStore, entry: Entry, entries: list[Entry]) -> Iterator[PlantedCall]:
    names, lines_form = seeded.inventory.names, entry.form
    container = names.container(entry)
    if isinstance(lines_form, Lines):
        lines = [each for each in entries if each.form is lines_form]
        for form, plant in loaders.planters(lines_form.data):
            if form in ("yaml", "pickle"):
                yield PlantedCall(f"{form}:{container}", container, lines, partial(_text, plant))
    if not entry.is_row and list(entry.fields) != [WHOLE_VALUE]:
        for form, plant in loaders.planters(dict(entry.fields)):
            yield PlantedCall(f"{form}:{container}", container, [entry], plant)
        return
    for field, value in entry.fields.items():
        place = names.place(entry, field)
        for form, plant in loaders.planters(value):
            yield PlantedCall(f"{form}:{place}", place, [entry], partial(_in, entry, field, plant))


def _in(entry: Entry, field: str, plant: Planter, marker: str) -> Mapping[str, Any]:
    return {**entry.fields, field: plant(marker)}


def _text(plant: Planter, marker: str) -> Mapping[str, Any]:
    return {WHOLE_VALUE: plant(marker).decode().rstrip()}
