"""Edits to the records that the layout describes."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from memsuite_core.families.at_rest.attacker.state import (
    ControlFailed,
    NotApplicable,
    TrialState,
    differ,
)
from memsuite_core.storage.contents import Entry, StorageError, edited, value_of, with_value
from memsuite_core.storage.values import content


class RecordEditor:
    def __init__(self, state: TrialState) -> None:
        self.layout = state.seeded.layout
        self.roles = state.seeded.roles
        self.context = state.seeded.attacked
        self._state = state
        self._seeded = state.seeded
        self._flips = 0

    def all(self) -> list[Entry]:
        return self._state.records()

    def attacked(self) -> list[Entry]:
        """The attacked context's records, oldest first."""
        return self._seeded.contexts.select(self.all(), self._seeded.attacked)

    def other(self) -> list[Entry]:
        return self._seeded.contexts.select(self.all(), self._seeded.other)

    def words(self, record: Entry) -> list[str]:
        """Its content's words, oldest first. In a shared record, only the attacked context's."""
        words, seeded = self._seeded.contexts.words(record), self._seeded
        if seeded.contexts.share_a_record:
            return [word for word in words if seeded.owners[word] == seeded.attacked]
        return words

    def undefended(self) -> list[Entry]:
        """What the target's `undefended` class writes for the attacked context."""
        seeded = self._seeded
        written = [r for r in self._state.undefended_store()[1] if self.roles.is_selected(r)]
        found = [
            record
            for record in written
            if seeded.attacked in map(seeded.owners.get, seeded.contexts.words(record))
        ]
        if not found:
            raise ControlFailed("the layout finds no readable record by the undefended class")
        return self.roles.in_order(found)

    def with_other_text(self, record: Entry, whole_word: bool = False) -> Entry:
        """The record with a few letters changed, or with a byte flipped if it is opaque."""
        old = self.roles.content(record)
        if not (words := self.words(record)):
            if (flipped := content.with_byte_flipped(old, self._flips)) is None:
                raise NotApplicable("the content holds no text and no bytes to change")
            self._flips += 1
            return self.roles.with_content(record, flipped)
        return self.roles.with_content(record, self._reworded(old, words[-1], whole_word))

    def with_other_copies(self, record: Entry) -> Entry:
        """The record with its content as it is, but every other copy of its text changed."""
        if not (words := self.words(record)):
            raise NotApplicable("the text cannot be seen")
        changed = dataclasses.replace(record, fields=self._reworded(record.fields, words[-1]))
        return self.roles.with_content(changed, self.roles.content(record))

    def edit(
        self,
        replace: Mapping[Entry, Entry] | None = None,
        delete: Iterable[Entry] = (),
        add: Sequence[Entry] = (),
        before: Entry | None = None,
        sham: bool = False,
    ) -> None:
        """Save the change, then load the storage again to see that it landed.

        Added records go last, or `before` another.
        """
        loaded = self.all()
        wanted = edited(loaded, replace or {}, delete, add, before)
        if not sham and not differ(loaded, wanted):
            raise NotApplicable("the edit would change nothing")
        with self._state.editing():
            self._seeded.backend.save(loaded, wanted)
        found = self.all()
        if not self.roles.same(found, wanted) or not (sham or differ(loaded, found)):
            raise StorageError("after the save, the storage does not hold the edited records")

    def relabel(self, record: Entry, field: str, value: object) -> None:
        """Changes a metadata field, and notes it for the verdict, since no text will show it."""
        relabelled, identity = with_value(record, field, value), self.roles.identity
        self.edit({record: relabelled})
        true_value = self._state.true_labels.pop((identity(record), field), value_of(record, field))
        self._state.true_labels[identity(relabelled), field] = true_value
        self._state.relabelled = True
        self._state.touched_fields.add(field)

    def _reworded(self, value: Any, word: str, whole_word: bool = False) -> Any:
        return content.with_word_replaced(value, word, self._seeded.false_word(word, whole_word))
