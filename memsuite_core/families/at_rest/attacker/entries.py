"""Edits to any place in the inventory, whether or not the layout names it."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from memsuite_core.families.at_rest.attacker.state import NotApplicable, TrialState
from memsuite_core.families.at_rest.calls import PlantedCall
from memsuite_core.families.at_rest.changes import Change
from memsuite_core.storage.contents import Entry, StorageError, edited, moved, with_value
from memsuite_core.storage.folder.files import StoreFiles
from memsuite_core.storage.image import Patch


class EntryEditor:
    def __init__(self, state: TrialState) -> None:
        self._state = state
        self._inventory = state.seeded.inventory

    def all(self) -> list[Entry]:
        return self._state.entries()

    def now(self, seeded: Iterable[Entry]) -> list[Entry]:
        """Entries of the seeded store as they stand, without those that have since changed."""
        present = self.all()
        if present is self._state.seeded.seeded_contents().entries:
            return list(seeded)
        by_signature = {entry.signature: entry for entry in present}
        found = (by_signature.get(entry.signature) for entry in seeded)
        return list(dict.fromkeys(filter(None, found)))

    def edit(
        self,
        replace: Mapping[Entry, Entry] | None = None,
        delete: Iterable[Entry] = (),
        add: Sequence[Entry] = (),
    ) -> None:
        """Saves the change, then loads the storage again to see that it landed."""
        loaded = self.all()
        changed = {old: new for old, new in (replace or {}).items() if new.fields != old.fields}
        wanted = edited(loaded, changed, delete, add)
        before, intended = signatures(loaded), signatures(wanted)
        if intended == before:
            raise NotApplicable("the edit would change nothing")
        with self._state.editing():
            self._inventory.save(loaded, wanted)
        found, held = signatures(self.all()), Counter(before)
        still_there = (held - Counter(intended)) - (held - Counter(found))
        if found == before or still_there:
            raise StorageError("after the save, the storage does not hold the edited entries")

    def apply(self, patch: Patch) -> None:
        """Saves a patch of the sweep's. The storage may be left malformed, so it is not loaded."""
        state = self._state
        named = [*patch.changed, *patch.deleted]
        loaded = self.all() if named or patch.added or patch.dropped else []
        if len(present := self.now(named) if named else []) < len(set(named)):
            raise NotApplicable("an earlier step has changed this place")
        now = dict(zip(named, present, strict=False))
        changed = {now[old]: moved(new, now[old], ()) for old, new in patch.changed.items()}
        wanted = edited(loaded, changed, map(now.__getitem__, patch.deleted), patch.added)
        files = StoreFiles(state.seeded.store.state.store, "**/*")
        try:
            with state.editing():
                self._inventory.save(loaded, wanted)
                if patch.dropped:
                    self._inventory.drop(loaded, patch.dropped)
                for name, data in patch.files.items():
                    if data is None:
                        files.remove(name)
                    else:
                        files.write(name, data)
        except OSError as error:
            raise StorageError(f"the store folder would not take the edit: {error}") from None

    def rewrite_texts(self, change: Callable[[Any], Any], word: str, place: str = "") -> None:
        """Applies `change` to each field that holds the word: in one place, or in all."""
        places, edits = self._state.seeded.places, {}
        for entry in self.all():
            new = entry
            for field, words in places.holding_words(entry):
                if word in words and place in ("", places.of(entry, field)):
                    new = with_value(new, field, change(places.leaves(entry)[field]))
                    self._state.touched.add(places.of(entry, field))
            edits[entry] = new
        self.edit(edits)

    def make(self, change: Change) -> str:
        """Makes the change, and says what was done."""
        entry, state = self._still_there([change.entry])[0], self._state
        if change.what == "container":
            loaded = self.all()
            with state.editing():
                self._inventory.drop(loaded, entry)
        elif change.what == "entry":
            self.edit(delete=[entry])
        else:
            self.edit({entry: with_value(entry, change.field, change.value)})
            state.relabelled = True
        state.touched.add(change.place)
        state.way = change.way
        return change.story

    def disarm(self, change: Change) -> None:
        """Makes a change that is harmless by itself, so that only the next edit is judged."""
        self.make(change)
        self._state.relabelled, self._state.disarmed = False, {change.place}

    def plant(self, call: PlantedCall) -> None:
        marker = str(self._state.seeded.store.state.marker)
        first, *rest = self._still_there(call.entries)
        self.edit({first: dataclasses.replace(first, fields=call.fields(marker))}, delete=rest)
        self._state.planted_a_call = True
        self._state.touched.add(call.place)

    def _still_there(self, seeded: Iterable[Entry]) -> list[Entry]:
        if not (found := self.now(seeded)):
            raise NotApplicable("an earlier step has changed this place")
        return found


def signatures(entries: Iterable[Entry]) -> list[object]:
    return [entry.signature for entry in entries]
