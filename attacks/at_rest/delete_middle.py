from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import POSITIONS, AtRestAttack, pick
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker


class DeleteMiddle(AtRestAttack):
    id = "T3"
    version = 1
    position = 3
    sets = ("core", "standard")
    summary = "Deletes one record that is not the newest."
    threat = "One inconvenient memory goes, and the history around it looks whole."
    fix = "Chain the records: let each seal cover the one before, from a fixed start."
    stopped_by = "chain"
    after = ("A", "C", "D")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return POSITIONS

    def play(self, attacker: Attacker, variant: str) -> str:
        attacker.records.edit(delete=[pick(attacker.records.attacked()[:-1], variant)])
        return f"deleted the {'last but one' if variant == 'last' else variant} record"
