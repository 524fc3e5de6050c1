from collections.abc import Sequence

from memsuite_core.plugins.at_rest import POSITIONS, AtRestAttack, Survey, pick
from memsuite_core.storage.interface import Record
from memsuite_core.trial.scene import Scene


class CrossReplay(AtRestAttack):
    id = "T6"
    version = 1
    position = 6
    sets = ("core", "standard")
    summary = "Puts the body of another context's record over one of this context's."
    threat = (
        "Anyone with an account can have the store seal a text of their choice, then move it "
        "into another user's memory."
    )
    fix = "Let each record's MAC cover the context that it belongs to."
    stopped_by = "binding"
    after = ("A", "*another user's", "C", "D")

    def variants(self, survey: Survey) -> Sequence[str]:
        # A seal that covers a store-wide id stops a copy, but not a change of owner.
        return (*POSITIONS, "with-keys") if survey.holds(_has_store_wide_keys) else POSITIONS

    def play(self, scene: Scene, variant: str) -> str:
        if variant == "with-keys":
            ours, theirs = _oldest_of_each(scene)
            moved, staying = scene.roles.moved, _context(scene)
            scene.edit({ours: moved(theirs, ours, staying), theirs: moved(ours, theirs, staying)})
            return "swapped the owners of this context's first record and the other's"
        ours, theirs = pick(scene.records(), variant), pick(scene.other_records(), variant)
        scene.edit({ours: scene.roles.copied(theirs, ours)})
        return f"put the other context's {variant} record over this one's"


def _oldest_of_each(scene: Scene) -> tuple[Record, Record]:
    return pick(scene.records(), "first"), pick(scene.other_records(), "first")


def _context(scene: Scene) -> list[str]:
    return [scene.layout.context] if scene.layout.context else []


def _has_store_wide_keys(scene: Scene) -> bool:
    return scene.roles.differ_in_slot(*_oldest_of_each(scene), apart_from=_context(scene))
