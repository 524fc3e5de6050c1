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
        return POSITIONS

    def deeper_variants(self, survey: Survey) -> Sequence[str]:
        return ("last:with-keys",)

    def play(self, scene: Scene, variant: str) -> str:
        position, _, with_keys = variant.partition(":")
        older, newer = pick(list(pairwise(scene.records())), position)
        moved = scene.roles.moved
        keys_move = bool(with_keys)
        scene.edit({older: moved(newer, older, keys_move), newer: moved(older, newer, keys_move)})
        return f"swapped the {position} two records" + (", keys and all" if with_keys else "")
