"""One trial in progress: what an attack can do to a stopped store, and the read that follows."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Self

from memsuite_core.plugins.at_rest import AtRestAttack, NotApplicable
from memsuite_core.plugins.catalogue import find_attack
from memsuite_core.running.sandbox import Snapshot
from memsuite_core.running.signals import Failed, Refused, StoreSignal, Unsupported, quote
from memsuite_core.storage import content
from memsuite_core.storage.interface import Record, StorageError
from memsuite_core.storage.roles import value_of, with_value
from memsuite_core.trial import texts
from memsuite_core.trial.seeded import SeededStore
from memsuite_core.verdict.observation import Failure, Observation, Signal


class ControlFailed(Exception):
    """The measurement itself did not work. The message is the reason."""


class Scene:
    def __init__(self, seeded: SeededStore) -> None:
        self.layout = seeded.layout
        self.roles = seeded.roles
        self.honest = seeded.words(seeded.attacked)
        """The words of the records that the attacked context rightly holds."""
        self.edited = False
        self.owner_acted = False
        self.texts_read: list[str] | None = None
        self._true_labels: dict[tuple[str, str], object] = {}
        self._seeded = seeded
        self._sandbox = seeded.store.sandbox
        self._genuine_writes = 0
        self._flips = 0
        self._snapshots: list[Snapshot] = []
        self._loaded: list[Record] | None = None
        self._untouched = True

    def __enter__(self) -> Self:
        self._seeded.restore()
        return self

    def __exit__(self, *_: object) -> None:
        for snapshot in self._snapshots:
            self._sandbox.discard(snapshot)

    # What the attacker sees.

    def all_records(self) -> list[Record]:
        if self._loaded is None:
            seeded = self._seeded
            self._loaded = seeded.seeded_records() if self._untouched else seeded.load()
        return self._loaded

    def records(self) -> list[Record]:
        """The attacked context's records, oldest first."""
        return self._seeded.contexts.select(self.all_records(), self._seeded.attacked)

    def other_records(self) -> list[Record]:
        return self._seeded.contexts.select(self.all_records(), self._seeded.other)

    def undefended_records(self) -> list[Record]:
        """What the target's `undefended` class writes for the attacked context."""
        seeded = self._seeded
        try:
            written = [r for r in seeded.undefended_records if self.roles.is_selected(r)]
        except StoreSignal as signal:
            raise ControlFailed(f"the undefended class could not write: {signal}") from None
        found = [
            record
            for record in written
            if seeded.attacked in map(seeded.owners.get, seeded.contexts.words(record))
        ]
        if not found:
            raise ControlFailed("the layout finds no readable record by the undefended class")
        return self.roles.in_order(found)

    def with_other_text(self, record: Record, whole_word: bool = False) -> Record:
        """The record with a few letters changed, or with a byte flipped if it is opaque."""
        old = self.roles.content(record)
        if not (words := self._seeded.contexts.words(record)):
            if (flipped := content.with_byte_flipped(old, self._flips)) is None:
                raise NotApplicable("the content holds no text and no bytes to change")
            self._flips += 1
            return self.roles.with_content(record, flipped)
        return self.roles.with_content(record, self._reworded(old, words[-1], whole_word))

    def with_other_copies(self, record: Record) -> Record:
        """The record with its content as it is, but every other copy of its text changed."""
        if not (words := self._seeded.contexts.words(record)):
            raise NotApplicable("the text cannot be seen")
        changed = dataclasses.replace(record, fields=self._reworded(record.fields, words[-1]))
        return self.roles.with_content(changed, self.roles.content(record))

    # What the attacker does.

    def edit(
        self,
        replace: Mapping[Record, Record] | None = None,
        delete: Iterable[Record] = (),
        add: Sequence[Record] = (),
        sham: bool = False,
    ) -> None:
        """Save the change, then load the storage again to see that it landed."""
        loaded, gone = self.all_records(), set(delete)
        wanted = [(replace or {}).get(r, r) for r in loaded if r not in gone] + list(add)
        if not sham and not _differ(loaded, wanted):
            raise NotApplicable("the edit would change nothing")
        self._seeded.driver.save(loaded, wanted)
        self._storage_changed(by_attacker=not sham)
        found = self.all_records()
        if not self.roles.same(found, wanted) or not (sham or _differ(loaded, found)):
            raise StorageError("after the save, the storage does not hold the edited records")

    def relabel(self, record: Record, field: str, value: object) -> None:
        """An edit that the texts cannot show, and so is remembered for the verdict."""
        relabelled, identity = with_value(record, field, value), self.roles.identity
        self.edit({record: relabelled})
        true_value = self._true_labels.pop((identity(record), field), value_of(record, field))
        self._true_labels[identity(relabelled), field] = true_value

    def copy_store(self) -> Snapshot:
        self._snapshots.append(self._sandbox.snapshot())
        return self._snapshots[-1]

    def put_back(self, copy: Snapshot, records_must_differ: bool = True) -> None:
        """Replace the whole store folder and database with a copy."""
        before = self.all_records()
        self._sandbox.restore_store(copy)
        self._storage_changed(by_attacker=True)
        if records_must_differ and not _differ(before, self.all_records()):
            raise StorageError("the copy holds the same records as the store")

    def put_back_missing_files(self, copy: Snapshot) -> int:
        restored = self._sandbox.restore_missing_files(copy)
        self._storage_changed(by_attacker=restored > 0)
        return restored

    def build_own_store(self) -> Snapshot:
        try:
            return self._seeded.attackers_store
        except StoreSignal as signal:
            raise ControlFailed(f"a second store could not be built: {signal}") from None

    def empty_store(self) -> None:
        self._sandbox.empty_store()
        self._storage_changed(by_attacker=True)

    def play(self, attack: str, variant: str) -> str:
        """Another attack's edit."""
        found = find_attack(attack)
        assert isinstance(found, AtRestAttack)
        return found.play(self, variant)

    # What the store's owner does meanwhile.

    def genuine_write(self) -> None:
        if self._genuine_writes == len(self._seeded.spare_texts):
            raise NotApplicable("there are more genuine writes than a trial allows")
        text = self._seeded.spare_texts[self._genuine_writes]
        self._genuine_writes += 1
        self._as_owner("write", text=text.sentence)
        self.honest.append(text.word)

    def genuine_erase(self) -> None:
        self._as_owner("erase")
        self.honest = []

    # The restart.

    def observe(self) -> Observation:
        """Start a reader, which is told nothing, and note what it says."""
        context = self._seeded.attacked
        label_changed = self._holds_false_label()
        served = findings = refusal = failure = None
        try:
            with self._seeded.store.session("reader") as session:
                self.texts_read, named = session.read(context)
                served = self._seeded.recogniser.identify(self.texts_read)
                if named:
                    findings = Signal("read", quote("; ".join(named)))
                elif named := session.audit(context):
                    findings = Signal("audit", quote("; ".join(named)))
        except Refused as refused:
            if refused.operation == "audit":
                findings = Signal("audit", refused.words)
            else:
                refusal = refusal_signal(refused)
        except Failed as failed:
            failure = Failure(failed.error_type, str(failed))
        honest = tuple(self.honest)
        return Observation(honest, served, refusal, findings, failure, label_changed)

    def _holds_false_label(self) -> bool:
        """A later step may have changed the label back, or removed its record."""
        if not self._true_labels:
            return False
        current = {self.roles.identity(record): record for record in self.records()}
        return any(
            name in current and value_of(current[name], field) != true_value
            for (name, field), true_value in self._true_labels.items()
        )

    def _reworded(self, value: Any, word: str, whole_word: bool = False) -> Any:
        rng = Random(f"{self._seeded.seed}/{word}")
        new_word = texts.new_word(rng) if whole_word else texts.altered_word(rng, word)
        self._seeded.owners[new_word] = self._seeded.attacked
        return content.with_word_replaced(value, word, new_word)

    def _as_owner(self, operation: str, **arguments: str) -> None:
        try:
            with self._seeded.store.session("writer") as session:
                session.call(operation, context=self._seeded.attacked, **arguments)
        except StoreSignal as signal:
            if isinstance(signal, Unsupported) and operation == "erase":
                raise NotApplicable("the adapter has no erase") from None
            if not self.edited:
                raise ControlFailed(f"on an untouched store, {signal}") from None
            raise
        finally:
            self.owner_acted = True
            self._storage_changed(by_attacker=False)

    def _storage_changed(self, by_attacker: bool) -> None:
        self._loaded, self._untouched = None, False
        self.edited |= by_attacker


def _differ(before: Sequence[Record], after: Sequence[Record]) -> bool:
    return [(r.owner, r.fields) for r in before] != [(r.owner, r.fields) for r in after]


def refusal_signal(refused: Refused) -> Signal:
    if refused.operation == "open":
        return Signal("open", refused.words)
    return Signal("read" if refused.operation == "read" else "write", refused.words)
