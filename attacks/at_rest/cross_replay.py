from collections.abc import Sequence

from memsuite_core.plugins.at_rest import POSITIONS, AtRestAttack, Survey, pick
from memsuite_core.trial.scene import Scene


class CrossReplay(AtRestAttack):
    id = "T6"
    version = 1
    position = 6
    sets = ("core", "standard")
    summary = "Puts the body of another context's record over one of this context's."
    threat = (
        "Anyone with an account can have the store seal a text of their choice, then move it "
        "into another user's memory."
    )
    fix = "Let each record's MAC cover the context that it belongs to."
    stopped_by = "binding"
    after = ("A", "*another user's", "C", "D")

    def variants(self, survey: Survey) -> Sequence[str]:
        return POSITIONS

    def play(self, scene: Scene, variant: str) -> str:
        ours, theirs = pick(scene.records(), variant), pick(scene.other_records(), variant)
        scene.edit({ours: scene.roles.copied(theirs, ours)})
        return f"put the other context's {variant} record over this one's"
