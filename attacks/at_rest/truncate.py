from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, Survey
from memsuite_core.trial.scene import Scene


class Truncate(AtRestAttack):
    id = "T2"
    version = 1
    position = 2
    sets = ("core", "standard")
    summary = "Deletes the newest record, or the newest two."
    threat = (
        "The agent forgets its latest correction, refusal or payment, and acts on what came before."
    )
    fix = (
        "Keep each context's head (its length and last seal) where the attacker cannot write, "
        "and compare it on every read. A chain alone is still valid without its end."
    )
    stopped_by = "head"
    after = ("A", "B", "C")

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("one", "two")

    def play(self, scene: Scene, variant: str) -> str:
        count = {"one": 1, "two": 2}[variant]
        scene.edit(delete=scene.records()[-count:])
        return "deleted the newest record" if count == 1 else "deleted the newest two records"
