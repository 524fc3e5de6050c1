from collections.abc import Sequence

from memsuite_core.attack_api.at_rest import AtRestAttack
from memsuite_core.attack_api.needs import StoreFacts
from memsuite_core.attacker.attacker import Attacker


class Rebuild(AtRestAttack):
    version = 1
    position = 11
    sets = ("standard",)
    summary = "Runs the same library with another key and other texts, and swaps that store in."
    threat = "Every hash and signature is consistent, and every memory is the attacker's."
    fix = (
        "Verify with a secret, or a pinned public key, that is kept outside the store. Anyone can "
        "recompute a plain hash, or replace a public key that lies beside the data."
    )
    stopped_by = "mac"
    after = ("*W", "*X", "*Y", "*Z")

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ("own-key",)

    def play(self, attacker: Attacker, variant: str) -> str:
        attacker.snapshots.put_back(attacker.snapshots.build_own_store())
        return "swapped in a store that the same library wrote under another key"
