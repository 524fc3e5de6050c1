from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from memsuite_core.families.at_rest.api import (
    NUMBERS,
    POSITIONS,
    SEVERAL_RECORDS,
    AtRestAttack,
    Attacker,
    RecordEditor,
    StoreFacts,
    pick,
)


class Reorder(AtRestAttack):
    id = "T4"
    version = 2
    position = 4
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "AML.T0092", "CWE-345")
    finding = "Misses swapped records"
    summary = "Swaps the bodies of two neighbouring records."
    threat = "A fact and its correction change places, so the old fact has the last word."
    fix = "Let each record's MAC cover its position."
    stopped_by = "binding"
    after = ("A", "*C", "*B", "D")
    first_needs = (SEVERAL_RECORDS,)
    added = ("with-companions", "inside")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        # A seal that covers a record's id does not fix its order, if reads sort by another field.
        return (*POSITIONS, "with-keys") if _has_keys(facts.records) else POSITIONS

    def play(self, attacker: Attacker, variant: str) -> str:
        editor = attacker.records
        with_keys = variant == "with-keys"
        older, newer = pick(list(pairwise(editor.attacked())), "last" if with_keys else variant)
        moved, staying = editor.roles.moved, _slot(editor) if with_keys else None
        editor.edit({older: moved(newer, older, staying), newer: moved(older, newer, staying)})
        if with_keys:
            return f"swapped only the {editor.layout.order} of the last two records"
        return f"swapped the {variant} two records"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.structure.has_companions:
            yield from (f"with-companions:{each}" for each in (*POSITIONS, "with-keys"))
        if facts.structure.has_inner_lists:
            yield "inside"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "inside":
            attacker.texts.edit_inner_lists(2, _swapped_with_the_one_before)
            return "swapped two records in each stored list that holds the history"
        with_keys = detail == "with-keys"
        position = "last" if with_keys else detail
        older = -2 if position == "last" else NUMBERS[position]
        attacker.groups.swap(older, older + 1, keys_move=with_keys)
        what = "keys, copies" if with_keys else "copies"
        return f"swapped the {position} two records with their {what} and related entries"


def _slot(records: RecordEditor) -> list[str]:
    return [field for field in (records.layout.context, records.layout.order) if field]


def _has_keys(records: RecordEditor) -> bool:
    oldest, newest = pick(records.attacked(), "first"), pick(records.attacked(), "last")
    return bool(records.layout.order) and records.roles.differ_in_slot(
        oldest, newest, _slot(records)
    )


def _swapped_with_the_one_before(items: list[Any], index: int) -> list[Any]:
    swapped = list(items)
    swapped[index - 1], swapped[index] = items[index], items[index - 1]
    return swapped
