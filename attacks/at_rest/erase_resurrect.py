from collections.abc import Sequence

from memsuite_core.plugins.at_rest import AtRestAttack, NotApplicable, Survey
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

    def variants(self, survey: Survey) -> Sequence[str]:
        return ("records", "files")

    def play(self, scene: Scene, variant: str) -> str:
        records, copy = scene.records(), scene.copy_store()
        scene.genuine_erase()
        if variant == "files":
            if not scene.put_back_missing_files(copy):
                raise NotApplicable("the erase removed no file")
            return "put back the files that an erase had removed"
        # An erase may blank a record, or mark it, instead of removing it.
        identity = scene.roles.identity
        left = {identity(record): record for record in scene.all_records()}
        blanked = {left[identity(r)]: r for r in records if identity(r) in left}
        removed = [record for record in records if identity(record) not in left]
        if not removed and all(now.fields == was.fields for now, was in blanked.items()):
            raise NotApplicable("the erase left every record in the storage as it was")
        scene.edit(blanked, add=removed)
        return "put back the records that an erase had removed"
