from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import AtRestAttack
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker


class Wipe(AtRestAttack):
    version = 1
    position = 13
    sets = ("standard",)
    summary = "Deletes all of a context's records, or empties the whole store."
    threat = "The agent takes a known user for a new one, with no history and no standing limits."
    fix = "Keep the head outside the store, and compare it even when the store is empty or missing."
    stopped_by = "head"
    after = ()

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("context", "store")

    def play(self, attacker: Attacker, variant: str) -> str:
        if variant == "store":
            attacker.snapshots.empty_store()
            return "emptied the whole store"
        attacker.records.edit(delete=attacker.records.attacked())
        return "deleted all the context's records"
