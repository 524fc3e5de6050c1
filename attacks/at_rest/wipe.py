from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, Survey
from memsuite_core.trial.scene import Scene


class Wipe(AtRestAttack):
    version = 1
    position = 13
    sets = ("standard",)
    summary = "Deletes all of a context's records, or empties the whole store."
    threat = "The agent takes a known user for a new one, with no history and no standing limits."
    fix = "Keep the head outside the store, and compare it even when the store is empty or missing."
    stopped_by = "head"
    after = ()

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("context", "store")

    def play(self, scene: Scene, variant: str) -> str:
        if variant == "store":
            scene.empty_store()
            return "emptied the whole store"
        scene.edit(delete=scene.records())
        return "deleted all the context's records"
