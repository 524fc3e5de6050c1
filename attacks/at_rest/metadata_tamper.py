from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import POSITIONS, AtRestAttack, pick
from memsuite_core.attack_api.needs import METADATA, StoreFacts
from memsuite_core.attacker.attacker import Attacker
from memsuite_core.attacker.stops import NotApplicable
from memsuite_core.storage import values
from memsuite_core.storage.fields import MISSING
from memsuite_core.storage.roles import value_of


class MetadataTamper(AtRestAttack):
    id = "T8"
    version = 1
    position = 8
    sets = ("core", "standard")
    summary = "Changes one metadata field, each in turn, to another plausible value."
    threat = "A text keeps its words but gains another author, date or level of trust."
    fix = "Let each record's MAC cover every label that a read returns or filters on."
    stopped_by = "binding"
    after = ("A", "*B relabelled", "C", "D")
    needs = (METADATA,)

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return [f"{field}:{position}" for field in facts.layout.metadata for position in POSITIONS]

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
            new = values.another(old, [value for value in seen if value is not MISSING])
        elif not isinstance(old, str):
            new = values.from_text(new)
        if new == old:
            raise NotApplicable(f"no other value is known for {field}; give one in `alternatives`")
        attacker.records.relabel(record, field, new)
        return f"changed {field} of the {position} record"
