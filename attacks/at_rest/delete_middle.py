from collections.abc import Sequence

from memsuite_core.plugins.at_rest import POSITIONS, AtRestAttack, Survey, pick
from memsuite_core.trial.scene import Scene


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

    def variants(self, survey: Survey) -> Sequence[str]:
        return POSITIONS

    def play(self, scene: Scene, variant: str) -> str:
        scene.edit(delete=[pick(scene.records()[:-1], variant)])
        return f"deleted the {'last but one' if variant == 'last' else variant} record"
