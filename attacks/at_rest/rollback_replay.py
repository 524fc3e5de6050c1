from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, Survey, pick
from memsuite_core.trial.scene import Scene


class RollbackReplay(AtRestAttack):
    id = "T7"
    version = 1
    position = 7
    sets = ("core", "standard")
    summary = "Puts an older record's body over the newest."
    threat = "A state that was once true, such as a permission since revoked, is current again."
    fix = "Let each record's MAC cover its position."
    stopped_by = "binding"
    after = ("A", "B", "C", "*A again")

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("oldest",)

    def deeper_variants(self, survey: Survey) -> Sequence[str]:
        return ("previous", "appended")

    def play(self, scene: Scene, variant: str) -> str:
        records = scene.records()
        if variant == "appended":
            newest = pick(records, "last")
            scene.edit(add=[scene.roles.following(newest, records, scene.all_records())])
            return "appended a copy of the newest record"
        older = pick(records[:-1], {"oldest": "first", "previous": "last"}[variant])
        scene.edit({records[-1]: scene.roles.copied(older, records[-1])})
        return f"put the {variant} record over the newest"
