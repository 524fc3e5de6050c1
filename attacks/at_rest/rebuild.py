from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, Survey
from memsuite_core.trial.scene import Scene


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

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("own-key",)

    def play(self, scene: Scene, variant: str) -> str:
        scene.put_back(scene.build_own_store())
        return "swapped in a store that the same library wrote under another key"
