"""What has happened so far in one trial."""

from collections.abc import Sequence

from memsuite_core.seeding.seeded import SeededStore
from memsuite_core.storage.interface import Record


class Progress:
    def __init__(self, seeded: SeededStore) -> None:
        self.seeded = seeded
        self.history = seeded.words(seeded.attacked)
        """The words of the records that the attacked context rightly holds."""
        self.edited = False
        self.owner_acted = False
        self.true_labels: dict[tuple[str, str], object] = {}
        """What each relabelled field held before, by its record's identity and its name."""
        self._loaded: list[Record] | None = None
        self._untouched = True

    def records(self) -> list[Record]:
        """Those of every context."""
        if self._loaded is None:
            seeded = self.seeded
            self._loaded = seeded.seeded_records() if self._untouched else seeded.load()
        return self._loaded

    def storage_changed(self, by_attacker: bool) -> None:
        self._loaded, self._untouched = None, False
        self.edited |= by_attacker


def differ(before: Sequence[Record], after: Sequence[Record]) -> bool:
    return [(r.owner, r.fields) for r in before] != [(r.owner, r.fields) for r in after]
