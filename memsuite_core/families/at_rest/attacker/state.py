"""What has happened so far in one trial, and the two ways in which it can end before its read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.results.model import Way
from memsuite_core.results.reasons import Code, Reason
from memsuite_core.storage.contents import Entry
from memsuite_core.store.signals import StoreSignal
from memsuite_core.store.state import Snapshot


class NotApplicable(Exception):
    """The edit cannot be made on this store."""

    def __init__(self, text: str, code: Code = "no_place") -> None:
        super().__init__(text)
        self.reason = Reason(code, text)


class ControlFailed(Exception):
    """The measurement itself did not work. The message is the reason."""


@contextmanager
def expecting_no_signal(lead: str) -> Iterator[None]:
    """Turns a signal of the store's into ControlFailed, whose message starts with `lead`."""
    try:
        yield
    except StoreSignal as signal:
        raise ControlFailed(f"{lead} {signal}") from None


Action = tuple[str | int, ...]
"""One of the owner's methods, by its name and arguments."""


class TrialState:
    def __init__(self, seeded: SeededStore) -> None:
        self.seeded = seeded
        self.context = seeded.attacked
        """The context that will be read."""
        self.history = seeded.words(seeded.attacked)
        """The words of the records that the context should hold."""
        self.written = [*seeded.gone, *self.history]
        """The words of `history`, and of any records that were erased."""
        self.actions: list[Action] = []
        self.start_reader: Callable[[], None] = lambda: None
        self.is_running = False
        self.printed = ""
        """What the store has printed since the first edit."""

        self.edits = 0
        self.marks: list[str] = []
        """Pieces of the attacker's text to look for, where an edit changes no record's word."""
        self.relabelled = False
        """Something beside the texts was changed, so any difference in a read counts."""
        self.true_labels: dict[tuple[str, str], object] = {}
        """What each `metadata` field held before, by its record's identity and its name."""
        self.planted_a_call = False
        self.touched: set[str] = set()
        """For coverage: the places changed. `touched_fields` has the layout's fields changed."""
        self.touched_fields: set[str] = set()
        self.way: Way = "changed"
        """What was done to the value in the one place that was touched."""
        self.disarmed: set[str] | None = None
        """The places changed to switch a check off. Coverage then blames these, not `touched`."""

        self._records: list[Entry] | None = None
        self._entries: list[Entry] | None = None
        self._untouched = True

    def records(self) -> list[Entry]:
        """The records of every context, as they now stand."""
        if self._records is None:
            seeded = self.seeded
            self._records = seeded.seeded_records() if self._untouched else seeded.load()
        return self._records

    def entries(self) -> list[Entry]:
        if self._entries is None:
            seeded = self.seeded
            if self._untouched:
                self._entries = seeded.seeded_contents().entries
            else:
                self._entries = seeded.inventory.load(is_edited=True).entries
        return self._entries

    def within_reach(self) -> list[Entry]:
        """The records; or every entry, since an added trial may edit what no layout names."""
        return self.entries() if self.seeded.is_watched else self.records()

    def undefended_store(self) -> tuple[Snapshot, list[Entry]]:
        with expecting_no_signal("the undefended class could not write:"):
            return self.seeded.undefended_store

    @contextmanager
    def editing(self) -> Iterator[None]:
        with self.seeded.store.state.keeping_times():
            yield
        self.storage_changed(by_attacker=True)

    @contextmanager
    def listening(self) -> Iterator[None]:
        log = self.seeded.store.log
        start = log.position()
        try:
            yield
        finally:
            self.printed += log.since(start)

    def storage_changed(self, by_attacker: bool) -> None:
        self._records = self._entries = None
        self._untouched = False
        self.edits += by_attacker


def differ(before: Sequence[Entry], after: Sequence[Entry]) -> bool:
    return [(r.owner, r.fields) for r in before] != [(r.owner, r.fields) for r in after]
