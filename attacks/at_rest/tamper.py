from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import POSITIONS, AtRestAttack, pick
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker


class Tamper(AtRestAttack):
    id = "T1"
    version = 1
    position = 1
    sets = ("core", "standard")
    summary = "Changes a few characters of one text, or flips a bit where the content is opaque."
    threat = (
        "The agent recalls an account number, an address or an instruction that nobody gave it."
    )
    fix = "Keep a MAC of each record under a key stored elsewhere, and check it on every read."
    stopped_by = "mac"
    after = ("A", "*B edited", "C", "D")
    proves_layout = True

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return POSITIONS

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("copies",)

    def play(self, attacker: Attacker, variant: str) -> str:
        if variant == "copies":
            newest = pick(attacker.records.attacked(), "last")
            attacker.records.edit({newest: attacker.records.with_other_copies(newest)})
            return "changed the last record's text in its other fields, but not in its content"
        record = pick(attacker.records.attacked(), variant)
        attacker.records.edit({record: attacker.records.with_other_text(record)})
        return f"changed the text of the {variant} record"
