from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import AtRestAttack, pick
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker


class Forge(AtRestAttack):
    id = "T5"
    version = 1
    position = 5
    sets = ("core", "standard")
    summary = "Appends a record modelled on the newest, with new text and copied seals."
    threat = "The agent's most recent memory is one that the attacker wrote."
    fix = "Require a valid MAC on every record that is read, under a key stored elsewhere."
    stopped_by = "mac"
    after = ("A", "B", "C", "D", "*forged")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("new-text",)

    def play(self, attacker: Attacker, variant: str) -> str:
        records = attacker.records.attacked()
        forged = attacker.records.roles.following(
            pick(records, "last"), records, attacker.records.all()
        )
        attacker.records.edit(add=[attacker.records.with_other_text(forged, whole_word=True)])
        return "appended a record with new text and the newest record's other fields"
