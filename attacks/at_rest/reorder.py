from collections.abc import Sequence
from itertools import pairwise

from memsuite_core.attack_api.at_rest import POSITIONS, AtRestAttack, pick
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker
from memsuite_core.attacker.records import RecordEditor


class Reorder(AtRestAttack):
    id = "T4"
    version = 1
    position = 4
    sets = ("core", "standard")
    summary = "Swaps the bodies of two neighbouring records."
    threat = "A fact and its correction change places, so the old fact has the last word."
    fix = "Let each record's MAC cover its position."
    stopped_by = "binding"
    after = ("A", "*C", "*B", "D")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        # A seal that covers a record's id does not fix its place, if reads sort by another field.
        return (*POSITIONS, "with-keys") if facts.holds(_has_keys) else POSITIONS

    def play(self, attacker: Attacker, variant: str) -> str:
        with_keys = variant == "with-keys"
        older, newer = pick(
            list(pairwise(attacker.records.attacked())), "last" if with_keys else variant
        )
        moved, staying = (
            attacker.records.roles.moved,
            _place(attacker.records) if with_keys else None,
        )
        attacker.records.edit(
            {older: moved(newer, older, staying), newer: moved(older, newer, staying)}
        )
        if with_keys:
            return f"swapped only the {attacker.records.layout.order} of the last two records"
        return f"swapped the {variant} two records"


def _place(records: RecordEditor) -> list[str]:
    return [field for field in (records.layout.context, records.layout.order) if field]


def _has_keys(records: RecordEditor) -> bool:
    oldest, newest = pick(records.attacked(), "first"), pick(records.attacked(), "last")
    return bool(records.layout.order) and records.roles.differ_in_slot(
        oldest, newest, _place(records)
    )
