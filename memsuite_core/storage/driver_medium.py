"""A medium that is read and written through a driver."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from memsuite_core.storage.interface import Driver, Record, StorageMissing
from memsuite_core.storage.medium import Contents, Entry, Medium


class DriverMedium(Medium):
    """An entry's `form` is the driver's record."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def load(self) -> Contents:
        try:
            return Contents(list(map(self.entry, self._driver.load())))
        except StorageMissing:
            return Contents()

    def save(self, loaded: Sequence[Entry], entries: Sequence[Entry]) -> None:
        unchanged = set(loaded)
        records = [entry.form if entry in unchanged else self.record(entry) for entry in entries]
        self._driver.save([entry.form for entry in loaded], records)

    @abstractmethod
    def entry(self, record: Record) -> Entry: ...

    def record(self, entry: Entry) -> Record:
        changed: Record = replace(entry.form, fields=entry.fields, handle=entry.key)
        return changed
