from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import POSITIONS, AtRestAttack, pick
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker
from memsuite_core.attacker.records import RecordEditor
from memsuite_core.storage.interface import Record


class CrossReplay(AtRestAttack):
    id = "T6"
    version = 1
    position = 6
    sets = ("core", "standard")
    summary = "Puts the body of another context's record over one of this context's."
    threat = (
        "Anyone with an account can have the store seal a text of their choice, then move it "
        "into another user's memory."
    )
    fix = "Let each record's MAC cover the context that it belongs to."
    stopped_by = "binding"
    after = ("A", "*another user's", "C", "D")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        # A seal that covers a store-wide id stops a copy, but not a change of owner.
        return (*POSITIONS, "with-keys") if facts.holds(_has_store_wide_keys) else POSITIONS

    def play(self, attacker: Attacker, variant: str) -> str:
        if variant == "with-keys":
            ours, theirs = _oldest_of_each(attacker.records)
            moved, staying = attacker.records.roles.moved, _context(attacker.records)
            attacker.records.edit(
                {ours: moved(theirs, ours, staying), theirs: moved(ours, theirs, staying)}
            )
            return "swapped the owners of this context's first record and the other's"
        ours, theirs = (
            pick(attacker.records.attacked(), variant),
            pick(attacker.records.other(), variant),
        )
        attacker.records.edit({ours: attacker.records.roles.copied(theirs, ours)})
        return f"put the other context's {variant} record over this one's"


def _oldest_of_each(records: RecordEditor) -> tuple[Record, Record]:
    return pick(records.attacked(), "first"), pick(records.other(), "first")


def _context(records: RecordEditor) -> list[str]:
    return [records.layout.context] if records.layout.context else []


def _has_store_wide_keys(records: RecordEditor) -> bool:
    return records.roles.differ_in_slot(*_oldest_of_each(records), apart_from=_context(records))
