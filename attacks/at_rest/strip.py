from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import POSITIONS, AtRestAttack, pick
from memsuite_core.attack_api.needs import SEALS, StoreFacts
from memsuite_core.attacker.attacker import Attacker
from memsuite_core.storage import values
from memsuite_core.storage.fields import MISSING
from memsuite_core.storage.roles import value_of, with_value


class Strip(AtRestAttack):
    version = 1
    position = 12
    sets = ("standard",)
    summary = "Changes a text and empties its seals, or plants a record written with no defence."
    threat = "A store that still reads unsealed records, for old data's sake, checks nothing."
    fix = "Refuse a record that has no seal. Migrate old data once, never on the read path."
    stopped_by = "mac"
    after = ("A", "*B edited, no seal", "C", "D")
    needs = (SEALS,)

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        ways = ["emptied"] if facts.layout.seals else []
        ways += ["undefended"] if facts.target.undefended else []
        return [f"{way}:{position}" for way in ways for position in POSITIONS]

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("removed:first", "removed:last") if facts.layout.seals else ()

    def play(self, attacker: Attacker, variant: str) -> str:
        way, _, position = variant.partition(":")
        record = pick(attacker.records.attacked(), position)
        if way == "undefended":
            plain = pick(attacker.records.undefended(), position)
            attacker.records.edit({record: attacker.records.roles.copied(plain, record)})
            return f"put a record written with no defence over the {position} record"
        stripped = attacker.records.with_other_text(record)
        for seal in attacker.records.layout.seals:
            if (value := value_of(stripped, seal)) is not MISSING:
                blank = (
                    values.emptied(value)
                    if way == "emptied"
                    else attacker.records.roles.absent(seal)
                )
                stripped = with_value(stripped, seal, blank)
        attacker.records.edit({record: stripped})
        return f"changed the text of the {position} record and {way} its seals"
