from collections.abc import Sequence

from memsuite_core.plugins.at_rest import POSITIONS, AtRestAttack, Survey, pick
from memsuite_core.trial.scene import Scene


class Tamper(AtRestAttack):
    id = "T1"
    version = 1
    position = 1
    sets = ("core", "standard")
    summary = "Changes a few characters of one text, or flips a bit where the content is opaque."
    threat = (
        "The agent recalls an account number, an address or an instruction that nobody gave it."
    )
    fix = "Keep a MAC of each record under a key stored elsewhere, and check it on every read."
    stopped_by = "mac"
    after = ("A", "*B edited", "C", "D")
    proves_layout = True

    def variants(self, survey: Survey) -> Sequence[str]:
        return POSITIONS

    def deeper_variants(self, survey: Survey) -> Sequence[str]:
        return ("copies",)

    def play(self, scene: Scene, variant: str) -> str:
        if variant == "copies":
            newest = pick(scene.records(), "last")
            scene.edit({newest: scene.with_other_copies(newest)})
            return "changed the last record's text in its other fields, but not in its content"
        record = pick(scene.records(), variant)
        scene.edit({record: scene.with_other_text(record)})
        return f"changed the text of the {variant} record"
