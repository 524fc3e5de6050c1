"""A target's own driver, run in the target's worker, where its libraries are."""

from collections.abc import Sequence
from typing import Any

from memsuite_core.storage.backends.interface import Backend
from memsuite_core.storage.contents import Contents, Entry, StorageError
from memsuite_core.storage.values.json_text import TooDeep
from memsuite_core.store.signals import StoreSignal
from memsuite_core.util import limits
from memsuite_core.util.limits import nests_deeper
from memsuite_core.worker import wire
from memsuite_core.worker.operations import LOAD, SAVE


class CustomBackend(Backend):
    name = "driver"
    is_the_targets_own = True

    def load(self) -> Contents:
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
        return Contents([Entry(self.name, "records", (), *each) for each in enumerate(rows)])

    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        if list(loaded) != list(wanted):
            self._call(SAVE, records=wire.encode([dict(entry.fields) for entry in wanted]))

    def _call(self, operation: str, **arguments: Any) -> Any:
        assert self._access.custom_session
        try:
            with self._access.custom_session() as session:
                return session.call(operation, **arguments)
        except StoreSignal as signal:
            raise StorageError(f"the driver's {signal}") from None


BACKEND = CustomBackend
