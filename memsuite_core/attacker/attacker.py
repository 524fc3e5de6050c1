"""All that an attack is handed for one trial."""

from typing import Self

from memsuite_core.attacker.entries import EntryEditor
from memsuite_core.attacker.forger import Forger
from memsuite_core.attacker.groups import GroupEditor
from memsuite_core.attacker.owner import Owner
from memsuite_core.attacker.progress import Progress
from memsuite_core.attacker.records import RecordEditor
from memsuite_core.attacker.snapshots import Snapshots
from memsuite_core.attacker.stops import NotApplicable
from memsuite_core.attacker.texts import TextEditor
from memsuite_core.seeding.changes import Change
from memsuite_core.seeding.holdings import holdings_of
from memsuite_core.seeding.seeded import SeededStore


class Attacker:
    """Entering it restores the seeded store."""

    def __init__(self, seeded: SeededStore) -> None:
        self.progress = Progress(seeded)
        self.records = RecordEditor(self.progress)
        self.entries = EntryEditor(self.progress)
        self.texts = TextEditor(self.progress, self.records, self.entries)
        self.groups = GroupEditor(self.progress, self.entries)
        self.forger = Forger(self.progress, self.entries, self.groups)
        self.snapshots = Snapshots(self.progress)
        self.owner = Owner(self.progress)

    def change(self, name: str) -> Change:
        if not (found := holdings_of(self.progress.watched).changes.get(name)):
            raise NotApplicable(f"the store has no place for the change {name}")
        return found

    def __enter__(self) -> Self:
        self.progress.seeded.restore()
        return self

    def __exit__(self, *_: object) -> None:
        self.snapshots.discard_all()
