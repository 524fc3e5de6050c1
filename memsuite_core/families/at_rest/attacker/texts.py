"""Changes to one record's text: in its content, in one copy, or in every copy."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from memsuite_core.families.at_rest.attacker.entries import EntryEditor
from memsuite_core.families.at_rest.attacker.records import RecordEditor
from memsuite_core.families.at_rest.attacker.state import NotApplicable, TrialState
from memsuite_core.storage.contents import Entry
from memsuite_core.storage.values import content
from memsuite_core.storage.values.content import ListEdit, with_list_edited

CONTENT, EVERYWHERE = "content", ""
"""Values of `where`: the layout's content, or every copy. Any other value names one place."""


class TextEditor:
    def __init__(self, state: TrialState, records: RecordEditor, entries: EntryEditor) -> None:
        self._state = state
        self._records = records
        self._entries = entries

    @property
    def count(self) -> int:
        """How many records the context rightly holds."""
        return len(self._state.history)

    @property
    def are_readable(self) -> bool:
        return self._state.seeded.contexts.readable

    def word(self, number: int) -> str:
        """The word of the context's record with this number. -1 is the newest."""
        if not -len(self._state.history) <= number < len(self._state.history):
            raise NotApplicable("the context has too few records for this edit", "too_few_records")
        return self._state.history[number]

    def reword(self, number: int, where: str) -> None:
        word = self.word(number)
        false = self._state.seeded.false_word(word)
        self._apply(partial(content.with_word_replaced, old=word, new=false), word, where)

    def change(self, number: int, part: str, new: Callable[[bytes], bytes], where: str) -> None:
        """Changes the stretch `part` of a text, in whatever letter case it is stored."""
        false = new(part.encode()).decode()
        self._state.marks += [false, json.dumps(false)[1:-1]]
        change = partial(content.with_text_changed, text=part, change=new)
        self._apply(change, self.word(number), where)

    def edit_inner_lists(self, number: int, edit: ListEdit) -> None:
        """Edits the lists inside entries, for a store whose records each hold a whole history."""
        word, known = self.word(number), self._state.seeded.owners
        edits = {}
        for entry in self._entries.all():
            if self._state.seeded.places.holding_words(entry):
                new = {f: with_list_edited(v, word, known, edit) for f, v in entry.fields.items()}
                edits[entry] = replace(entry, fields=new)
        self._entries.edit(edits)

    def sentence(self, number: int) -> str:
        return self._state.seeded.sentences[self.word(number)]

    def flip(self, record: Entry, offset: int) -> None:
        """Flips one bit near `offset`, for content whose text cannot be read."""
        roles = self._records.roles
        if (flipped := content.with_byte_flipped_at(roles.content(record), offset)) is None:
            raise NotApplicable("the content holds no text and no bytes to change")
        self._records.edit({record: roles.with_content(record, flipped)})

    def _apply(self, change: Callable[[Any], Any], word: str, where: str) -> None:
        if where != CONTENT:
            self._entries.rewrite_texts(change, word, where)
            return
        records, roles = self._records, self._records.roles
        holders = [record for record in records.attacked() if word in records.words(record)]
        if not holders:
            raise NotApplicable("the storage does not show this text")
        records.edit({r: roles.with_content(r, change(roles.content(r))) for r in holders})
