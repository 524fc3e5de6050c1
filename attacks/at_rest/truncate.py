from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import AtRestAttack, Attacker, StoreFacts


class Truncate(AtRestAttack):
    id = "T2"
    version = 2
    position = 2
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "AML.T0092", "CWE-353")
    finding = "Misses a cut-off history"
    summary = "Deletes the newest record, or the newest two."
    threat = (
        "The agent forgets its latest correction, refusal or payment, and acts on what came before."
    )
    fix = (
        "Keep each user's head (its length and last seal) where the attacker cannot write, "
        "and compare it on every read. A chain alone is still valid without its end."
    )
    stopped_by = "head"
    after = ("A", "B", "C")
    added = ("with-companions", "with-the-rest", "with-heads")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("one", "two")

    def play(self, attacker: Attacker, variant: str) -> str:
        count = {"one": 1, "two": 2}[variant]
        attacker.records.edit(delete=attacker.records.attacked()[-count:])
        return "deleted the newest record" if count == 1 else "deleted the newest two records"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.structure.has_companions:
            yield "with-companions"
        yield "with-the-rest"
        if facts.structure.has_heads:
            yield "with-heads"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "with-companions":
            attacker.groups.delete([-1])
            return "deleted the newest record with its copies and related entries"
        if kind == "with-heads":
            attacker.groups.delete([-1])
            attacker.groups.put_back_heads()
            return "deleted the newest record and its related entries, and put back the older heads"
        attacker.snapshots.put_back(attacker.snapshots.after_write(-2))
        return "deleted the newest record, and put back all else as it was before that was written"
