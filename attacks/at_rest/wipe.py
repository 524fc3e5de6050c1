from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import EVERY_RECORD, AtRestAttack, Attacker, StoreFacts


class Wipe(AtRestAttack):
    version = 2
    position = 13
    sets = ("standard", "extended")
    standards = ("AML.T0092", "CWE-353")
    finding = "Misses a wiped memory"
    summary = "Deletes all of a user's records, or empties the whole store."
    threat = "The agent takes a known user for a new one, with no history and no standing limits."
    fix = "Keep the head outside the store, and compare it even when the store is empty or missing."
    stopped_by = "head"
    after = ()
    added = ("with-companions", "remove")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("context", "store")

    def play(self, attacker: Attacker, variant: str) -> str:
        if variant == "store":
            attacker.snapshots.empty_store()
            return "emptied the whole store"
        attacker.records.edit(delete=attacker.records.attacked())
        return "deleted all the user's records"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.structure.has_companions or facts.structure.has_bookkeeping:
            yield "with-companions"
        for name, change in facts.structure.changes.items():
            if change.what in ("entry", "container"):
                yield f"remove:{name}"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "with-companions":
            attacker.groups.delete(EVERY_RECORD, with_bookkeeping=True)
            return "deleted all the user's records, with their copies, related entries and heads"
        return attacker.entries.make(attacker.change(detail))
