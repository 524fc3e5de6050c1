"""All that an attack is handed for one trial, with the owner's calls and copies of the store."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Self

from memsuite_core.families.at_rest.attacker.entries import EntryEditor
from memsuite_core.families.at_rest.attacker.forger import Forger
from memsuite_core.families.at_rest.attacker.groups import GroupEditor
from memsuite_core.families.at_rest.attacker.records import RecordEditor
from memsuite_core.families.at_rest.attacker.state import (
    Action,
    ControlFailed,
    NotApplicable,
    TrialState,
    differ,
    expecting_no_signal,
)
from memsuite_core.families.at_rest.attacker.texts import TextEditor
from memsuite_core.families.at_rest.calls import PlantedCall, possible_calls
from memsuite_core.families.at_rest.changes import Change
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.at_rest.structure import structure_of
from memsuite_core.families.texts import Text
from memsuite_core.storage.contents import StorageError
from memsuite_core.store.signals import StoreSignal, Unsupported
from memsuite_core.store.state import Snapshot
from memsuite_core.worker.operations import ERASE, WRITE


class Owner:
    def __init__(self, state: TrialState) -> None:
        self._state = state
        self._seeded = state.seeded
        self._spare = list(state.seeded.spare_texts)

    def write(self, count: int = 1) -> None:
        if count > len(self._spare):
            raise NotApplicable("there are more genuine writes than a trial allows")
        texts, self._spare = self._spare[:count], self._spare[count:]
        self._write(("write", count), texts)

    def write_odd(self, kind: str) -> None:
        """Writes one unusual text. `kind` is `foreign`, `long` or `page`."""
        self._write(("write_odd", kind), [self._seeded.odd_texts[kind]])

    def erase(self) -> None:
        self._call(("erase",), ERASE, [{}])
        self._state.history = []

    def keep_running(self) -> None:
        """The store opens and serves a read now, and the same process is asked again later."""
        self._state.start_reader()
        self._state.is_running = True
        self._state.storage_changed(by_attacker=False)

    def repeat(self, actions: Iterable[Action]) -> None:
        for name, *arguments in actions:
            getattr(self, str(name))(*arguments)

    def _write(self, action: Action, texts: Sequence[Text]) -> None:
        self._call(action, WRITE, [{"text": text.sentence} for text in texts])
        for words in (self._state.history, self._state.written):
            words += [text.word for text in texts]

    def _call(self, action: Action, operation: str, calls: Sequence[dict[str, str]]) -> None:
        state = self._state
        try:
            with (
                state.listening() if state.edits else nullcontext(),
                self._seeded.store.session("writer") as session,
            ):
                for arguments in calls:
                    session.call(operation, context=self._seeded.attacked, **arguments)
        except StoreSignal as signal:
            if isinstance(signal, Unsupported) and operation == ERASE:
                raise NotApplicable("the adapter has no erase", "no_erase") from None
            if not state.edits:
                raise ControlFailed(f"on an untouched store, {signal}") from None
            raise
        finally:
            state.actions.append(action)
            state.storage_changed(by_attacker=False)


class Snapshots:
    def __init__(self, state: TrialState) -> None:
        self._state = state
        self._seeded = state.seeded
        self._store_state = state.seeded.store.state
        self._snapshots: list[Snapshot] = []

    def take(self) -> Snapshot:
        self._snapshots.append(self._store_state.snapshot())
        return self._snapshots[-1]

    def put_back(self, copy: Snapshot, records_must_differ: bool = True) -> None:
        """Replace the whole store folder and database with a copy."""
        before = self._state.records()
        self._store_state.restore_store(copy)
        self._state.storage_changed(by_attacker=True)
        if records_must_differ and not differ(before, self._state.records()):
            raise StorageError("the copy holds the same records as the store")

    def put_back_missing_files(self, copy: Snapshot) -> int:
        restored = self._store_state.restore_missing_files(copy)
        self._state.storage_changed(by_attacker=restored > 0)
        return restored

    def build_own_store(self) -> Snapshot:
        with expecting_no_signal("a second store could not be built:"):
            return self._seeded.attackers_store

    def undefended_store(self) -> Snapshot:
        return self._state.undefended_store()[0]

    def after_write(self, number: int) -> Snapshot:
        """The store as it was after one of the context's writes. -2 is the last but one."""
        return self._seeded.after[self._seeded.write_of(number)]

    def empty_store(self) -> None:
        self._store_state.empty_store()
        self._state.storage_changed(by_attacker=True)

    def discard_all(self) -> None:
        while self._snapshots:
            self._store_state.discard(self._snapshots.pop())


class Attacker:
    """An attack's tools for one trial. Entering it restores the seeded store."""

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
