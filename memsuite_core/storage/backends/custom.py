"""A target's own driver, run in the target's worker, where its libraries are."""

from collections.abc import Sequence
from typing import Any

from memsuite_core.storage.driver_medium import DriverMedium
from memsuite_core.storage.interface import Driver, Record, StorageAccess, StorageError, StorageKind
from memsuite_core.storage.medium import Entry
from memsuite_core.storage.values.json_text import TooDeep
from memsuite_core.store.signals import StoreSignal
from memsuite_core.target.layout import Layout
from memsuite_core.util import limits
from memsuite_core.util.limits import nests_deeper
from memsuite_core.worker import wire
from memsuite_core.worker.operations import LOAD, SAVE


class CustomDriver(Driver):
    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert access.custom_session
        self._session = access.custom_session

    def load(self) -> list[Record]:
        try:
            rows = wire.decode(self._call(LOAD))
            if nests_deeper(rows, limits.STORE_NESTING):
                raise RecursionError
        except RecursionError:
            raise StorageError(f"in what the driver loads, {TooDeep()}") from None
        except (ValueError, KeyError, TypeError):
            rows = None
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise StorageError("the driver's load must return a list of dicts")
        return [Record(row, handle=number) for number, row in enumerate(rows)]

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        if list(loaded) != list(records):
            self._call(SAVE, records=wire.encode([dict(record.fields) for record in records]))

    def _call(self, operation: str, **arguments: Any) -> Any:
        try:
            with self._session() as session:
                return session.call(operation, **arguments)
        except StoreSignal as signal:
            raise StorageError(f"the driver's {signal}") from None


class CustomMedium(DriverMedium):
    name = "driver"
    is_the_targets_own = True

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        super().__init__(CustomDriver(layout, access))

    def entry(self, record: Record) -> Entry:
        return Entry(self.name, "records", (), record.handle, record.fields, form=record)


KIND = StorageKind(
    medium=CustomMedium,
    driver=CustomDriver,
    required_keys=("driver", "content"),
    own_keys=("driver",),
)
