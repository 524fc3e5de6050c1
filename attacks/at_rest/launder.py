from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, NotApplicable, Survey
from memsuite_core.trial.scene import Scene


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

    def variants(self, survey: Survey) -> Sequence[str]:
        names = ("tamper", "truncate")
        noticed = [f"{name}:{variant}" for name in names for variant in survey.noticed(name)]
        if not noticed:
            raise NotApplicable("nothing to launder: the store noticed no tamper and no truncation")
        return noticed

    def play(self, scene: Scene, variant: str) -> str:
        attack, _, its_variant = variant.partition(":")
        edit = scene.play(attack, its_variant)
        scene.genuine_write()
        return f"{edit}, then waited for a genuine write"
