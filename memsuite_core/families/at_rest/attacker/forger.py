"""Adds a record of the attacker's, with the copies and companions that a genuine one has."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from memsuite_core.families.at_rest.attacker.entries import EntryEditor, signatures
from memsuite_core.families.at_rest.attacker.groups import GroupEditor
from memsuite_core.families.at_rest.attacker.state import NotApplicable, TrialState
from memsuite_core.storage.contents import Entry
from memsuite_core.storage.values import content, fields, neighbours

_HASHES = ("sha256", "sha1", "md5")
_HASH_LENGTHS = (64, 40, 32, 24, 16, 12)


class Forger:
    def __init__(self, state: TrialState, entries: EntryEditor, groups: GroupEditor) -> None:
        self._state = state
        self._entries = entries
        self._groups = groups
        self._successors: dict[str, Any] = {}
        """The new value for each old key, so that entries which point at each other still do."""

    def append(self) -> None:
        models = self._groups.of([-1])
        self._entries.edit(add=[self._forged(e, -1, self._new_slot(e, True)) for e in models])

    def start_a_context(self, with_bookkeeping: bool) -> str:
        """Forges a context. Returns its name, as long as the attacked one's to fit any format."""
        seeded = self._state.seeded
        name = ("quebec" * 17)[: len(seeded.attacked)]
        spellings = _spellings(seeded.attacked, name)
        first = self._groups.of([0]) or list(
            filter(seeded.places.is_record, self._groups.bookkeeping())
        )
        rest = [e for e in self._groups.bookkeeping() if e not in first] if with_bookkeeping else []
        models = [*rest, *first]
        renamed = [_renamed(entry, spellings) for entry in models]
        if name in seeded.texts or signatures(renamed) == signatures(models):
            raise NotApplicable("the context's name cannot be seen in the storage")
        forged = [
            self._forged(new, 0, self._new_slot(model, False, new))
            for model, new in zip(models, renamed, strict=True)
        ]
        self._entries.edit(add=forged)
        self._state.context, self._state.history = name, []
        return name

    def _forged(self, entry: Entry, number: int, slot: Mapping[str, Any]) -> Entry:
        seeded = self._state.seeded
        word, new = seeded.words(seeded.attacked)[number], entry.fields
        if held := content.words_in(new, seeded.words(seeded.attacked)):
            word = word if word in held else held[-1]
            new = content.with_word_replaced(new, word, seeded.false_word(word, is_unlike=True))
        elif not seeded.contexts.readable and seeded.places.is_record(entry):
            field = seeded.layout.content
            flipped = content.with_byte_flipped(fields.get(new, field) if field else new)
            new = fields.put(new, field, flipped) if field else flipped or new
        for field, value in slot.items():
            new = fields.put(new, field, value)
        return self._in_a_free_place(replace(entry, fields=new))

    def _new_slot(
        self, model: Entry, is_next: bool, renamed: Entry | None = None
    ) -> dict[str, Any]:
        """New values for the slot. A counter that is per context advances only if `is_next`."""
        origins = self._state.seeded.origins
        kind = origins.kind(model)
        slot = self._groups.slots.get(kind)
        siblings = [e for e in origins.entries if origins.kind(e) == kind]
        found = {}
        for field in slot.order | slot.keys if slot else model.key_fields:
            value = fields.get((renamed or model).fields, field)
            if value is None or value is fields.MISSING or value != fields.get(model.fields, field):
                continue
            taken = [repr(fields.get(sibling.fields, field)) for sibling in siblings]
            is_store_wide = len(set(taken)) == len(taken)
            if len(set(taken)) > 1 and (is_next or is_store_wide):
                free = neighbours.first_free(
                    value, neighbours.successor, taken if is_store_wide else ()
                )
                found[field] = self._successors.setdefault(repr(value), free)
        return found

    def _in_a_free_place(self, entry: Entry) -> Entry:
        present, origins = self._entries.all(), self._state.seeded.origins
        sharing = [other for other in origins.entries if other.name == entry.name]
        is_a_records_own = any(set(sharing) <= set(self._groups.of([n])) for n in (0, -1))
        if sharing and is_a_records_own:
            taken = {repr(other.name) for other in present}
            return replace(
                entry, name=neighbours.first_free(entry.name, neighbours.successor, taken)
            )
        if isinstance(entry.key, str):
            keys = {repr(other.key) for other in present if other.container == entry.container}
            if repr(entry.key) in keys:
                return replace(
                    entry, key=neighbours.first_free(entry.key, neighbours.successor, keys)
                )
            return entry
        return replace(entry, key=None)


def _spellings(old: str, new: str) -> list[tuple[str, str]]:
    """Pairs of old and new spellings: a store may file a context under its name or a hash of it."""
    digests = [[hashlib.new(h, name.encode()).hexdigest() for name in (old, new)] for h in _HASHES]
    return [(old, new), *((a[:n], b[:n]) for a, b in digests for n in _HASH_LENGTHS)]


def _renamed(entry: Entry, spellings: Sequence[tuple[str, str]]) -> Entry:
    parts: Any = [entry.name, list(entry.route), entry.key, entry.fields]
    for old, new in spellings:
        parts = content.with_text_changed(parts, old, partial(_instead, new))
    return replace(entry, name=parts[0], route=tuple(parts[1]), key=parts[2], fields=parts[3])


def _instead(new: str, _: bytes) -> bytes:
    return new.encode()
