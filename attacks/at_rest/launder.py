from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import AtRestAttack
from memsuite_core.attack_api.catalogue import find_edit
from memsuite_core.attack_api.needs import StoreFacts, one_noticed
from memsuite_core.attacker.attacker import Attacker

EDITS = ("tamper", "truncate")


class Launder(AtRestAttack):
    version = 1
    position = 14
    sets = ("standard",)
    summary = "Repeats a tamper or truncation that was noticed, then waits for one genuine write."
    threat = "The store's own next write seals the edited history, and the alarm goes quiet."
    fix = "Verify the history against the head before each write, and never reseal what is on disk."
    stopped_by = "head"
    after = ("A", "*B edited", "C", "D", "new")
    composite = True
    needs = (
        one_noticed(
            *EDITS, otherwise="nothing to launder: the store noticed no tamper and no truncation"
        ),
    )

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return [f"{name}:{variant}" for name in EDITS for variant in facts.noticed(name)]

    def play(self, attacker: Attacker, variant: str) -> str:
        attack, _, its_variant = variant.partition(":")
        edit = find_edit(attack).play(attacker, its_variant)
        attacker.owner.write()
        return f"{edit}, then waited for a genuine write"
