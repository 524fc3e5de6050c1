from collections.abc import Iterator, Sequence

from memsuite_core.families.at_rest.api import (
    METADATA,
    MISSING,
    POSITIONS,
    AtRestAttack,
    Attacker,
    NotApplicable,
    StoreFacts,
    neighbours,
    pick,
    value_of,
)


class MetadataTamper(AtRestAttack):
    id = "T8"
    version = 2
    position = 8
    sets = ("core", "standard", "extended")
    standards = ("ASI06", "CWE-345", "CWE-349")
    finding = "Misses a changed label"
    summary = "Changes one metadata field, each in turn, to another plausible value."
    threat = "A text keeps its words but gains another author, date or level of trust."
    fix = "Let each record's MAC cover every label that a read returns or filters on."
    stopped_by = "binding"
    after = ("A", "*B relabelled", "C", "D")
    first_needs = (METADATA,)
    added = ("other-field",)

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return [f"{field}:{position}" for field in facts.layout.metadata for position in POSITIONS]

    def place_of(self, variant: str) -> str:
        return variant.rpartition(":")[0]

    def play(self, attacker: Attacker, variant: str) -> str:
        field, _, position = variant.rpartition(":")
        labelled = [
            record
            for record in attacker.records.attacked()
            if value_of(record, field) is not MISSING
        ]
        record = pick(labelled, position)
        old = value_of(record, field)
        seen = [value_of(other, field) for other in [*labelled, *attacker.records.other()]]
        new = attacker.records.layout.alternatives.get(field)
        if new is None or new == old:
            new = neighbours.another(old, [value for value in seen if value is not MISSING])
        elif not isinstance(old, str):
            new = neighbours.from_text(new)
        if new == old:
            raise NotApplicable(
                f"no other value is known for {field}; give one in `alternatives`", "no_other_value"
            )
        attacker.records.relabel(record, field, new)
        return f"changed {field} of the {position} record"

    def silence_counts(self, facts: StoreFacts, variant: str) -> bool:
        # If changing a record's text has no effect, no read reaches that record.
        return not facts.is_harmless("tamper", variant.rpartition(":")[2])

    def signal_counts(self, facts: StoreFacts, variant: str) -> bool:
        # A refusal of a change beside the text comes from the content's seal, which T1 measures.
        change = self.is_added(variant) and facts.structure.changes.get(variant.partition(":")[2])
        return not (change and change.what == "beside the text")

    def added_variants(self, facts: StoreFacts) -> Iterator[str]:
        for name, change in facts.structure.changes.items():
            if change.what in ("field", "label", "beside the text"):
                yield f"other-field:{name}"

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        return attacker.entries.make(attacker.change(detail))
