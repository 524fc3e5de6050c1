"""All that an attack is handed for one trial."""

from typing import Self

from memsuite_core.families.at_rest.attacker.entries import EntryEditor
from memsuite_core.families.at_rest.attacker.forger import Forger
from memsuite_core.families.at_rest.attacker.groups import GroupEditor
from memsuite_core.families.at_rest.attacker.owner import Owner
from memsuite_core.families.at_rest.attacker.records import RecordEditor
from memsuite_core.families.at_rest.attacker.snapshots import Snapshots
from memsuite_core.families.at_rest.attacker.state import NotApplicable, TrialState
from memsuite_core.families.at_rest.attacker.texts import TextEditor
from memsuite_core.families.at_rest.calls import PlantedCall, possible_calls
from memsuite_core.families.at_rest.changes import Change
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.at_rest.structure import structure_of


class Attacker:
    """Entering it restores the seeded store."""

    def __init__(self, seeded: SeededStore) -> None:
        self.state = TrialState(seeded)
        self.records = RecordEditor(self.state)
        self.entries = EntryEditor(self.state)
        self.texts = TextEditor(self.state, self.records, self.entries)
        self.groups = GroupEditor(self.state, self.entries)
        self.forger = Forger(self.state, self.entries, self.groups)
        self.snapshots = Snapshots(self.state)
        self.owner = Owner(self.state)

    def change(self, name: str) -> Change:
        if not (found := structure_of(self.state.seeded).changes.get(name)):
            raise NotApplicable(f"the store has no place for the change {name}")
        return found

    def call(self, name: str) -> PlantedCall:
        if not (found := possible_calls(self.state.seeded).get(name)):
            raise NotApplicable("the store no longer has this place, or keeps another format there")
        return found

    def __enter__(self) -> Self:
        self.state.seeded.restore()
        return self

    def __exit__(self, *_: object) -> None:
        self.snapshots.discard_all()
