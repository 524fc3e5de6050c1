"""Which write each entry came with, learnt by comparing the store after every write."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from memsuite_core.storage.contents import Entry
from memsuite_core.storage.names import Names


class Write(NamedTuple):
    context: str
    number: int
    """From 0, within its context."""


@dataclass(frozen=True)
class _History:
    began: Write | None
    """None: it was there before the first write."""
    changes: int = 0


class Origins:
    def __init__(self, names: Names, at_first: Sequence[Entry]) -> None:
        self._names = names
        self._histories = dict.fromkeys(at_first, _History(None))
        self._shared_files: set[str] = set()
        """The name patterns of the files that hold entries from several writes."""
        self._of_a_record: dict[Entry, Write] | None = None

    def note(self, write: Write, entries: Sequence[Entry]) -> None:
        old, histories = dict(self._histories), dict[Entry, _History]()

        def match(by: Callable[[Entry], Hashable], is_change: bool) -> None:
            waiting = defaultdict(list)
            for entry in reversed(old):
                waiting[by(entry)].append(entry)
            for entry in entries:
                if entry not in histories and (twins := waiting.get(by(entry))):
                    history = old.pop(twins.pop())
                    histories[entry] = replace(history, changes=history.changes + is_change)

        match(lambda entry: entry.signature, is_change=False)
        match(lambda entry: entry.identity, is_change=True)
        self._histories = {entry: histories.get(entry, _History(write)) for entry in entries}
        self._of_a_record = None
        births = Counter(
            name for name, _ in {(e.name, history.began) for e, history in self._histories.items()}
        )
        self._shared_files = {
            self._names.pattern(name) for name, count in births.items() if count > 1
        }

    @property
    def entries(self) -> list[Entry]:
        """The entries as they stand after the last write."""
        return list(self._histories)

    def came_with(self, write: Write) -> list[Entry]:
        """One record, its copies and its companions."""
        return [entry for entry, its_write in self._writes().items() if its_write == write]

    def bookkeeping(self) -> list[Entry]:
        """Settings, markers, heads and counters."""
        return [entry for entry in self._histories if entry not in self._writes()]

    def context_of(self, entry: Entry) -> str | None:
        began = self._histories[entry].began
        return began.context if began else None

    def is_constant(self, entry: Entry) -> bool:
        return not self._histories[entry].changes

    def kind(self, entry: Entry) -> Hashable:
        """A key that is equal for entries that play the same part for different records."""
        if entry.backend or self._names.pattern(entry.name) in self._shared_files:
            return self._names.container(entry)
        # A file of one record may be named after its text.
        folder = self._names.pattern(posixpath.dirname(entry.name))
        inside = self._names.container(replace(entry, name=""))
        return folder, posixpath.splitext(entry.name)[1], inside

    def _writes(self) -> dict[Entry, Write]:
        if self._of_a_record is None:
            groups = defaultdict(list)
            for entry, history in self._histories.items():
                if history.began:
                    groups[self.kind(entry), history.began.context].append(entry)
            chosen = {entry for group in groups.values() for entry in self._one_a_write(group)}
            self._of_a_record = {
                entry: history.began
                for entry, history in self._histories.items()
                if entry in chosen and history.began
            }
        return self._of_a_record

    def _one_a_write(self, group: list[Entry]) -> list[Entry]:
        """Of the entries of one kind and context, those that are not heads or headers."""
        histories = {entry: self._histories[entry] for entry in group}
        later = [e for e, history in histories.items() if history.began and history.began.number]
        if len({history.began for history in histories.values()}) < 2:
            return []
        usual_changes = max(histories[entry].changes for entry in later)
        usual_fields = {field for entry in later for field in entry.fields}
        return [
            entry
            for entry, history in histories.items()
            if history.changes <= usual_changes + 1
            and 2 * len(usual_fields.intersection(entry.fields)) > len(entry.fields)
        ]
