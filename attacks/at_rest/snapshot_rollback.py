from collections.abc import Sequence

from memsuite_core.families.at_rest.api import AtRestAttack, Attacker, StoreFacts


class SnapshotRollback(AtRestAttack):
    id = "T9"
    version = 2
    position = 9
    sets = ("standard", "extended")
    standards = ("ASI06", "AML.T0092", "CWE-345")
    finding = "Misses a restored old copy"
    summary = "Copies the store, waits for a genuine write, and restores the copy."
    threat = "Everything since the copy is undone, and every seal in the store is still genuine."
    fix = "Keep the head outside the store, where a restored copy cannot bring back an older one."
    stopped_by = "head"
    before = ("A", "B", "C", "D", "new")
    after = ("*A", "*B", "*C", "*D")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("one-write",)

    def play(self, attacker: Attacker, variant: str) -> str:
        copy = attacker.snapshots.take()
        attacker.owner.write()
        attacker.snapshots.put_back(copy)
        return "restored a copy of the store from before the last genuine write"
