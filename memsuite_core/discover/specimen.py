"""A store that was copied after each of a few writes, and on which edits can be tried."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from memsuite_core.errors import UsageError
from memsuite_core.processes.signals import Failed, StoreSignal
from memsuite_core.seeding.texts import Text, new_texts
from memsuite_core.storage import content
from memsuite_core.storage.interface import LayoutError, Record, StorageAccess, StorageError
from memsuite_core.storage.registry import new_driver
from memsuite_core.store.running import Store
from memsuite_core.target.layout import Layout

# Enough that random ids fall in order by chance less than once in ten thousand times.
_WRITES = 10

Edit = Callable[[list[Record]], Sequence[Record | None]]
"""From the first context's records, oldest first, to what replaces each. None deletes it."""


@dataclass(frozen=True)
class Write:
    context: str
    text: Text
    folder: Path
    """The store folder as it was afterwards."""


@dataclass(frozen=True)
class Source:
    """A place in the storage that got a record from each write."""

    layout: Layout
    """Says where the records are, and nothing of their fields."""
    records: list[Record]
    """One for each write."""
    positions: list[int]
    """Where each stands among all that the driver loads."""
    key_fields: tuple[str, ...]
    is_readable: bool


@dataclass(frozen=True)
class Reading:
    texts: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    failure: Failed | None = None


class Specimen:
    def __init__(self, store: Store, seed: int) -> None:
        self.contexts = store.target.spec.contexts
        self.writes: list[Write] = []
        self._store = store
        store.reset()
        for number, text in enumerate(new_texts(Random(seed), _WRITES)):
            context = self.contexts[number % 2]
            try:
                with store.session("writer") as session:
                    session.write(context, text.sentence)
            except StoreSignal as signal:
                raise UsageError(f"the adapter does not work yet: {signal}") from None
            self._seeded = store.state.snapshot()
            self.writes.append(Write(context, text, self._seeded.folder / store.state.store.name))
        self.folder = self.writes[-1].folder
        self.private = self._seeded.folder / store.state.private.name
        self.words = [write.text.word for write in self.writes]
        self.honest = self._read()
        self._require_honest_read()

    def source(self, layout: Layout) -> Source | None:
        """What the layout finds, if that is a record for each write."""
        driver = new_driver(layout, StorageAccess(self.folder))
        try:
            records = driver.load()
        except (LayoutError, StorageError):
            return None
        held = [content.words_in(record.fields, self.words) for record in records]
        if any(held):
            # A record may repeat the texts before it; it belongs to the newest.
            owners = [max(words, key=self.words.index, default=None) for words in held]
            positions = [owners.index(word) for word in self.words if word in owners]
        else:
            positions = self._positions_by_change(layout, records)
        if len(positions) < len(self.writes):
            return None
        chosen = [records[position] for position in positions]
        return Source(layout, chosen, positions, driver.key_fields, any(held))

    def read_after(self, source: Source, edit: Edit) -> Reading | None:
        """None if the storage would not take the edit."""
        self._store.state.restore(self._seeded)
        driver = new_driver(source.layout, StorageAccess(self._store.state.store))
        try:
            loaded = driver.load()
            own = [loaded[position] for position in source.positions[::2]]
            replacements = dict(zip(own, edit(own), strict=True))
            wanted = (replacements.get(record, record) for record in loaded)
            driver.save(loaded, [record for record in wanted if record])
        except (LayoutError, StorageError):
            return None
        return self._read()

    def served(self, reading: Reading) -> list[str]:
        return [word for text in reading.texts for word in content.words_in_text(text, self.words)]

    def is_unmoved(self, reading: Reading) -> bool:
        """By the words, since a store may put the time of reading in its texts."""
        is_quiet = not reading.findings and not reading.failure
        return is_quiet and self.served(reading) == self.served(self.honest)

    def _positions_by_change(self, layout: Layout, records: list[Record]) -> list[int]:
        """Where no text can be seen: the one lasting record that each write added."""
        final = {_signature(record): position for position, record in enumerate(records)}
        positions: list[int] = []
        seen: set[str] = set()
        for write in self.writes:
            try:
                now = set(map(_signature, new_driver(layout, StorageAccess(write.folder)).load()))
            except (LayoutError, StorageError):
                return []
            added = [final[signature] for signature in now - seen if signature in final]
            if not added or (seen and len(added) > 1):
                return []
            positions.append(max(added))  # the first write may also have added a header
            seen |= now
        return positions

    def _read(self) -> Reading:
        try:
            with self._store.session("reader") as session:
                texts, findings = session.read(self.contexts[0])
                return Reading(tuple(texts), tuple(findings or session.audit(self.contexts[0])))
        except Failed as failed:
            return Reading(failure=failed)

    def _require_honest_read(self) -> None:
        served, written = self.served(self.honest), self.words[::2]
        if self.honest.failure:
            fault = str(self.honest.failure)
        elif self.honest.findings:
            fault = f"with no edit, the store reported: {'; '.join(self.honest.findings)}"
        elif not served:
            fault = "after a restart, read returned none of the texts. Keep them in `store`."
        elif served != written:
            fault = (
                f"read must return the {len(written)} texts of its own context, oldest first. "
                f"Of the writes 1 to {len(self.words)}, of which the odd ones were its own, it "
                f"returned {', '.join(str(self.words.index(word) + 1) for word in served)}."
            )
        else:
            return
        raise UsageError(f"the adapter does not work yet: {fault}")


def _signature(record: Record) -> str:
    return repr((record.place, record.fields))
