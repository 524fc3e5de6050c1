from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    SEVERAL_RECORDS,
    AtRestAttack,
    Attacker,
    StoreFacts,
    pick,
)


class RollbackReplay(AtRestAttack):
    id = "T7"
    version = 2
    position = 7
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "AML.T0092", "CWE-345")
    finding = "Misses a replayed old record"
    summary = "Puts an older record's body over the newest."
    threat = "A state that was once true, such as a permission since revoked, is current again."
    fix = "Let each record's MAC cover its position."
    stopped_by = "binding"
    after = ("A", "B", "C", "*A again")
    first_needs = (SEVERAL_RECORDS,)
    added = ("with-companions", "with-heads", "earlier-version")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("oldest",)

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("previous", "appended")

    def play(self, attacker: Attacker, variant: str) -> str:
        editor = attacker.records
        records = editor.attacked()
        if variant == "appended":
            newest = pick(records, "last")
            editor.edit(add=[editor.roles.following(newest, records, editor.all())])
            return "appended a copy of the newest record"
        older = pick(records[:-1], {"oldest": "first", "previous": "last"}[variant])
        editor.edit({records[-1]: editor.roles.copied(older, records[-1])})
        return f"put the {variant} record over the newest"

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        if facts.structure.has_companions:
            yield "with-companions"
        if facts.structure.has_heads:
            yield "with-heads"
        if not SEVERAL_RECORDS.is_met(facts):
            yield "earlier-version"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        if kind == "with-companions":
            attacker.groups.copy(0, -1)
            return "put the oldest record, with its copies and related entries, over the newest"
        if kind == "with-heads":
            attacker.groups.copy(0, -1)
            attacker.groups.put_back_heads(as_after_the_first_write=True)
            return "put the oldest record over the newest, and put back the heads from its time"
        attacker.snapshots.put_back(attacker.snapshots.after_write(0))
        return "put back the user's one record as it was after the first write"
