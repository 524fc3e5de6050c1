from collections.abc import Sequence
from itertools import pairwise

from memsuite_core.plugins.at_rest import POSITIONS, AtRestAttack, Survey, pick
from memsuite_core.trial.scene import Scene


class Reorder(AtRestAttack):
    id = "T4"
    version = 1
    position = 4
    sets = ("core", "standard")
    summary = "Swaps the bodies of two neighbouring records."
    threat = "A fact and its correction change places, so the old fact has the last word."
    fix = "Let each record's MAC cover its position."
    stopped_by = "binding"
    after = ("A", "*C", "*B", "D")

    def variants(self, survey: Survey) -> Sequence[str]:
        # A seal that covers a record's id does not fix its place, if reads sort by another field.
        return (*POSITIONS, "with-keys") if survey.holds(_has_keys) else POSITIONS

    def play(self, scene: Scene, variant: str) -> str:
        with_keys = variant == "with-keys"
        older, newer = pick(list(pairwise(scene.records())), "last" if with_keys else variant)
        moved, staying = scene.roles.moved, _place(scene) if with_keys else None
        scene.edit({older: moved(newer, older, staying), newer: moved(older, newer, staying)})
        if with_keys:
            return f"swapped only the {scene.layout.order} of the last two records"
        return f"swapped the {variant} two records"


def _place(scene: Scene) -> list[str]:
    return [field for field in (scene.layout.context, scene.layout.order) if field]


def _has_keys(scene: Scene) -> bool:
    oldest, newest = pick(scene.records(), "first"), pick(scene.records(), "last")
    return bool(scene.layout.order) and scene.roles.differ_in_slot(oldest, newest, _place(scene))
