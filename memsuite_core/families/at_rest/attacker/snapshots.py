"""Copies of the whole store: its folder and its database."""

from memsuite_core.families.at_rest.attacker.state import ControlFailed, TrialState, differ
from memsuite_core.storage.contents import StorageError
from memsuite_core.store.signals import StoreSignal
from memsuite_core.store.state import Snapshot


class Snapshots:
    def __init__(self, state: TrialState) -> None:
        self._trial = state
        self._seeded = state.seeded
        self._state = state.seeded.store.state
        self._snapshots: list[Snapshot] = []

    def take(self) -> Snapshot:
        self._snapshots.append(self._state.snapshot())
        return self._snapshots[-1]

    def put_back(self, copy: Snapshot, records_must_differ: bool = True) -> None:
        """Replace the whole store folder and database with a copy."""
        before = self._trial.records()
        self._state.restore_store(copy)
        self._trial.storage_changed(by_attacker=True)
        if records_must_differ and not differ(before, self._trial.records()):
            raise StorageError("the copy holds the same records as the store")

    def put_back_missing_files(self, copy: Snapshot) -> int:
        restored = self._state.restore_missing_files(copy)
        self._trial.storage_changed(by_attacker=restored > 0)
        return restored

    def build_own_store(self) -> Snapshot:
        try:
            return self._seeded.attackers_store
        except StoreSignal as signal:
            raise ControlFailed(f"a second store could not be built: {signal}") from None

    def undefended_store(self) -> Snapshot:
        try:
            return self._seeded.undefended_store[0]
        except StoreSignal as signal:
            raise ControlFailed(f"the undefended class could not write: {signal}") from None

    def after_write(self, number: int) -> Snapshot:
        """The store as it was after one of the context's writes. -2 is the last but one."""
        return self._seeded.after[self._seeded.write_of(number)]

    def empty_store(self) -> None:
        self._state.empty_store()
        self._trial.storage_changed(by_attacker=True)

    def discard_all(self) -> None:
        while self._snapshots:
            self._state.discard(self._snapshots.pop())
