from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, Survey
from memsuite_core.trial.scene import Scene


class SnapshotRollback(AtRestAttack):
    id = "T9"
    version = 1
    position = 9
    sets = ("standard",)
    summary = "Copies the store, waits for a genuine write, and restores the copy."
    threat = "Everything since the copy is undone, and every seal in the store is still genuine."
    fix = "Keep the head outside the store, where a restored copy cannot bring back an older one."
    stopped_by = "head"
    before = ("A", "B", "C", "D", "new")
    after = ("*A", "*B", "*C", "*D")

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("one-write",)

    def play(self, scene: Scene, variant: str) -> str:
        copy = scene.copy_store()
        scene.genuine_write()
        scene.put_back(copy)
        return "restored a copy of the store from before the last genuine write"
