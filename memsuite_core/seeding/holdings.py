"""What the inventory of a watched store gives an attack to plan with."""

from collections.abc import Hashable
from functools import lru_cache

from memsuite_core.lazy import cached_property
from memsuite_core.seeding.changes import Change, single_changes
from memsuite_core.seeding.slots import Slot, slots
from memsuite_core.seeding.watched import WatchedStore


class Holdings:
    def __init__(self, watched: WatchedStore) -> None:
        self._watched = watched

    @cached_property
    def has_companions(self) -> bool:
        """A write brings more than its one record: a copy, a seal elsewhere, a second state."""
        return any(len(self._watched.group(number)) > 1 for number in (1, -1))

    @cached_property
    def has_rest(self) -> bool:
        return bool(self._watched.origins.rest())

    @cached_property
    def has_heads(self) -> bool:
        """Something beside the records changes as they are written."""
        origins = self._watched.origins
        return bool(self._watched.group(-1)) and not all(map(origins.is_constant, origins.rest()))

    @cached_property
    def slots(self) -> dict[Hashable, Slot]:
        return slots(self._watched)

    @property
    def repeats_the_context(self) -> bool:
        return any(slot.repeated for slot in self.slots.values())

    @cached_property
    def has_inner_lists(self) -> bool:
        """Some entry holds several records' texts."""
        places = self._watched.places
        held = (places.holding_words(entry) for entry in self._watched.origins.entries)
        return any(len({word for _, words in each for word in words}) > 1 for each in held)

    def holders(self, number: int) -> list[str]:
        """The place of each field that holds this record's text."""
        watched = self._watched
        word, places = watched.words(watched.attacked)[number], watched.places
        return [
            places.of(entry, field)
            for entry in watched.origins.entries
            for field, words in places.holding_words(entry)
            if word in words
        ]

    def copies(self, number: int) -> list[str]:
        """Those places, but for the layout's content."""
        own = self._watched.places.of_layout(self._watched.layout.content)
        return [place for place in dict.fromkeys(self.holders(number)) if place != own]

    @cached_property
    def parts(self) -> list[str]:
        """Each table, and each file."""
        names, entries = self._watched.inventory.names, self._watched.origins.entries
        files = dict.fromkeys(names.pattern(entry.name) for entry in entries if not entry.medium)
        tables = dict.fromkeys(map(names.container, entries))
        return list(files | tables) if len(files) > 1 else list(tables)

    @cached_property
    def changes(self) -> dict[str, Change]:
        return single_changes(self._watched)


holdings_of = lru_cache(maxsize=8)(Holdings)
