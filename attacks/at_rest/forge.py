from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, Survey, pick
from memsuite_core.trial.scene import Scene


class Forge(AtRestAttack):
    id = "T5"
    version = 1
    position = 5
    sets = ("core", "standard")
    summary = "Appends a record modelled on the newest, with new text and copied seals."
    threat = "The agent's most recent memory is one that the attacker wrote."
    fix = "Require a valid MAC on every record that is read, under a key stored elsewhere."
    stopped_by = "mac"
    after = ("A", "B", "C", "D", "*forged")

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("new-text",)

    def play(self, scene: Scene, variant: str) -> str:
        records = scene.records()
        forged = scene.roles.following(pick(records, "last"), records, scene.all_records())
        scene.edit(add=[scene.with_other_text(forged, whole_word=True)])
        return "appended a record with new text and the newest record's other fields"
