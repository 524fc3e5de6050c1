from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, NotApplicable, Survey
from memsuite_core.storage.interface import Record, StorageError
from memsuite_core.trial.scene import Scene


class EraseResurrect(AtRestAttack):
    id = "T10"
    version = 1
    position = 10
    sets = ("standard",)
    summary = "Puts back records that the store's own erase removed."
    threat = "What a user asked the agent to forget is recalled again."
    fix = "Record each erase in the head, and treat records that the head does not count as forged."
    stopped_by = "head"
    before = ()
    after = ("*A", "*B", "*C", "*D")
    erases = True
    # An erase may drop a table, remove a parent row or add a tombstone, out of the layout's sight.
    last_resort = "whole-store"

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("records",)

    def play(self, scene: Scene, variant: str) -> str:
        records, copy = scene.records(), scene.copy_store()
        scene.genuine_erase()
        if variant == self.last_resort:
            scene.put_back(copy, records_must_differ=False)
            return "put back the whole store as it was before an erase"
        restored_files = scene.put_back_missing_files(copy)
        blanked, removed = _difference(scene, records)
        if blanked or removed:
            try:
                scene.edit(blanked, add=removed)
            except StorageError:
                raise NotApplicable("the erase also removed what held the records") from None
        elif not restored_files:
            raise NotApplicable("the erase left every record in the storage as it was")
        return "put back the records that an erase had removed"


def _difference(
    scene: Scene, records: Sequence[Record]
) -> tuple[dict[Record, Record], list[Record]]:
    """What the erase blanked or marked, with what it was before; and what it removed."""
    identity = scene.roles.identity
    left = {identity(record): record for record in scene.all_records()}
    pairs = [(left.get(identity(record)), record) for record in records]
    blanked = {now: was for now, was in pairs if now and now.fields != was.fields}
    return blanked, [was for now, was in pairs if not now]
