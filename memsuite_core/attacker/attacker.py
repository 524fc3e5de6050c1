"""All that an attack is handed for one trial."""

from typing import Self

from memsuite_core.attacker.owner import Owner
from memsuite_core.attacker.progress import Progress
from memsuite_core.attacker.records import RecordEditor
from memsuite_core.attacker.snapshots import Snapshots
from memsuite_core.seeding.seeded import SeededStore


class Attacker:
    """Entering it restores the seeded store."""

    def __init__(self, seeded: SeededStore) -> None:
        self.progress = Progress(seeded)
        self.records = RecordEditor(self.progress)
        self.snapshots = Snapshots(self.progress)
        self.owner = Owner(self.progress)

    def __enter__(self) -> Self:
        self.progress.seeded.restore()
        return self

    def __exit__(self, *_: object) -> None:
        self.snapshots.discard_all()
