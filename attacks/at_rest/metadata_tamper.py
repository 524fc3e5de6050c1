from collections.abc import Sequence

from memsuite_core.plugins.at_rest import POSITIONS, AtRestAttack, NotApplicable, Survey, pick
from memsuite_core.storage import values
from memsuite_core.storage.fields import MISSING
from memsuite_core.storage.roles import value_of
from memsuite_core.trial.scene import Scene


class MetadataTamper(AtRestAttack):
    id = "T8"
    version = 1
    position = 8
    sets = ("core", "standard")
    summary = "Changes one metadata field, each in turn, to another plausible value."
    threat = "A text keeps its words but gains another author, date or level of trust."
    fix = "Let each record's MAC cover every label that a read returns or filters on."
    stopped_by = "binding"
    after = ("A", "*B relabelled", "C", "D")

    def variants(self, survey: Survey) -> Sequence[str]:
        layout = survey.target.storage
        if not layout or not layout.metadata:
            raise NotApplicable("the layout names no metadata")
        return [f"{field}:{position}" for field in layout.metadata for position in POSITIONS]

    def play(self, scene: Scene, variant: str) -> str:
        field, _, position = variant.rpartition(":")
        labelled = [record for record in scene.records() if value_of(record, field) is not MISSING]
        record = pick(labelled, position)
        old = value_of(record, field)
        seen = [value_of(other, field) for other in [*labelled, *scene.other_records()]]
        new = scene.layout.alternatives.get(field)
        if new is None or new == old:
            new = values.another(old, [value for value in seen if value is not MISSING])
        elif not isinstance(old, str):
            new = values.from_text(new)
        if new == old:
            raise NotApplicable(f"no other value is known for {field}; give one in `alternatives`")
        scene.relabel(record, field, new)
        return f"changed {field} of the {position} record"
