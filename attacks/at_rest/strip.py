from collections.abc import Sequence

from memsuite_core.plugins.at_rest import POSITIONS, AtRestAttack, NotApplicable, Survey, pick
from memsuite_core.storage import values
from memsuite_core.storage.fields import MISSING
from memsuite_core.storage.roles import value_of, with_value
from memsuite_core.trial.scene import Scene


class Strip(AtRestAttack):
    version = 1
    position = 12
    sets = ("standard",)
    summary = "Changes a text and empties its seals, or plants a record written with no defence."
    threat = "A store that still reads unsealed records, for old data's sake, checks nothing."
    fix = "Refuse a record that has no seal. Migrate old data once, never on the read path."
    stopped_by = "mac"
    after = ("A", "*B edited, no seal", "C", "D")

    def variants(self, survey: Survey) -> Sequence[str]:
        ways = ["emptied"] if _has_seals(survey) else []
        ways += ["undefended"] if survey.target.undefended else []
        if not ways:
            raise NotApplicable("the target names no `seals` and no `undefended` class")
        return [f"{way}:{position}" for way in ways for position in POSITIONS]

    def deeper_variants(self, survey: Survey) -> Sequence[str]:
        return ("removed:first", "removed:last") if _has_seals(survey) else ()

    def play(self, scene: Scene, variant: str) -> str:
        way, _, position = variant.partition(":")
        record = pick(scene.records(), position)
        if way == "undefended":
            plain = pick(scene.undefended_records(), position)
            scene.edit({record: scene.roles.copied(plain, record)})
            return f"put a record written with no defence over the {position} record"
        stripped = scene.with_other_text(record)
        for seal in scene.layout.seals:
            if (value := value_of(stripped, seal)) is not MISSING:
                blank = values.emptied(value) if way == "emptied" else scene.roles.absent(seal)
                stripped = with_value(stripped, seal, blank)
        scene.edit({record: stripped})
        return f"changed the text of the {position} record and {way} its seals"


def _has_seals(survey: Survey) -> bool:
    return bool(survey.target.storage and survey.target.storage.seals)
