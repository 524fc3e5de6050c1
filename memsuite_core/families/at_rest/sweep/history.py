"""Grows a store by genuine calls, and keeps the states that are worth editing."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

from memsuite_core.families.at_rest.attacker.state import expecting_no_signal
from memsuite_core.families.at_rest.seeded import WATCHED_RECORDS
from memsuite_core.families.at_rest.sweep.moment import Moment
from memsuite_core.families.texts import GROWN_RECORDS, Text, long_text, new_texts
from memsuite_core.storage.contents import StorageError
from memsuite_core.storage.image import Image
from memsuite_core.storage.inventory import Inventory
from memsuite_core.store.interception.lookups import LookupRecorder
from memsuite_core.store.signals import StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.util.words import count
from memsuite_core.worker.operations import DELETE_RECORD, ERASE, UPDATE_RECORD, WRITE

SMALL, GROWN, ERASED = "small", "grown", "erased"
_LONG_TEXTS = (65_500, 5000, 1000)
"""The first length that the store takes is used."""
_MOST_CHANGES_OF_SHAPE = 4
_MOST_CHANGES_OF_ONE_PART = 2
_TEXTS = 3 * GROWN_RECORDS


class GenuineCall(NamedTuple):
    operation: str
    context: str
    text: Text | None = None
    record: Text | None = None
    """The text of the record that it updates or deletes."""


class History:
    """As the attacked context grows, each call has a phase of its own, and an image after it."""

    def __init__(self, store: Store, seed: int) -> None:
        self.inventory = Inventory(store)
        self.attacked, self.other = store.target.spec.contexts
        self.moments: list[Moment] = []
        self.phases: list[Sequence[GenuineCall]] = []
        self.owners: dict[str, str] = {}
        """The context of each word that was written."""
        self.left_out: list[str] = []
        self._store = store
        self._seed = seed
        self._unused = iter(new_texts(Random(f"{seed}/history"), _TEXTS))
        self._live: dict[str, list[Text]] = {self.other: [], self.attacked: []}
        self._gone: list[Text] = []
        self._ids: dict[Text, Any] = {}
        self._image = self._previous = Image()
        self._opening: list[Image] = []
        self._recorder: LookupRecorder | None = None
        self._discarded: dict[str, bytes] = {}
        self._reshaped = Counter[str]()
        self._places: set[str] = set()
        self._last_phase: dict[Moment, int] = {}

    def grow(self) -> None:
        """Raises ControlFailed if the store does not take its first records, or StorageError."""
        self._store.reset()
        with expecting_no_signal("while seeding,"):
            self._play([])
            self._play(self._writes(self.other, WATCHED_RECORDS))
            for call in self._writes(self.attacked, WATCHED_RECORDS):
                self._opening.append(self._image)
                self._play([call], is_traced=True)
        self._keep(SMALL)
        second, third = self._live[self.attacked][1:3]
        update = GenuineCall(UPDATE_RECORD, self.attacked, next(self._unused), second)
        self._try(update, "updated", " after an update")
        self._try(
            GenuineCall(DELETE_RECORD, self.attacked, None, third), "deleted", " after a delete"
        )
        self._grow_large()
        for length in _LONG_TEXTS:
            call = GenuineCall(WRITE, self.attacked, long_text(next(self._unused), length))
            if self._try(call, "long", f" that ends in a text of {length:,} characters"):
                break
        if self._try(GenuineCall(ERASE, self.attacked), ERASED, " after an erase"):
            *most, last = self._writes(self.attacked, WATCHED_RECORDS)
            with suppress(StoreSignal):
                self._play(most)
                self._try(last, "refilled", " written after an erase")
        self._grow_a_twin()

    def is_the_others(self, phase: int) -> bool:
        return any(call.context == self.other for call in self.phases[phase][:1])

    def _grow_large(self) -> None:
        """The other context catches up just before the end, so that it has the same parts."""
        try:
            while (held := len(self._live[self.attacked])) < GROWN_RECORDS - 1:
                self._play(self._writes(self.attacked, 1))
                if self._has_a_new_shape():
                    self._keep(f"at-{held + 1}")
            self._play(self._writes(self.other, GROWN_RECORDS - WATCHED_RECORDS))
            self._play(self._writes(self.attacked, 1), is_traced=True)
        except StoreSignal as signal:
            records = count(len(self._live[self.attacked]), "record")
            self.left_out.append(f"a store of over {records}, since {signal}")
        self._keep(GROWN)

    def _writes(self, context: str, number: int) -> list[GenuineCall]:
        return [GenuineCall(WRITE, context, next(self._unused)) for _ in range(number)]

    def _try(self, call: GenuineCall, name: str, when: str) -> bool:
        """Makes a call that the store may lack or refuse. If it works, keeps the state."""
        if self._store.lacks(call.operation) or (call.record and self._ids[call.record] is None):
            return False
        try:
            self._play([call], is_traced=True)
        except StoreSignal as signal:
            if not isinstance(signal, Unsupported):
                self.left_out.append(f"a store{when}, since {signal}")
            return False
        self._keep(name, when)
        return True

    def _play(self, calls: Sequence[GenuineCall], is_traced: bool = False) -> None:
        self._recorder = LookupRecorder(self._store.state) if is_traced else None
        made: list[GenuineCall] = []
        try:
            for call in self._made(calls, self._ids, self._recorder):
                made.append(call)
                self._note(call)
        finally:
            self.phases.append(made)
            self._previous, self._image = self._image, self._take(self._image, len(self.phases) - 1)
        self._discarded |= self._recorder.discarded if self._recorder else {}

    def _made(
        self, calls: Sequence[GenuineCall], ids: dict[Text, Any], recorder: LookupRecorder | None
    ) -> Iterator[GenuineCall]:
        """Makes the calls in one phase, and yields each once it has returned."""
        with ExitStack() as phase:
            if recorder:
                phase.callback(recorder.close)
            session = phase.enter_context(self._store.session("writer", interceptor=recorder))
            for call in calls:
                arguments = {"id": ids[call.record]} if call.record else {}
                arguments |= {"text": call.text.sentence} if call.text else {}
                returned = session.call(call.operation, context=call.context, **arguments)
                if call.text:
                    ids[call.text] = ids[call.record] if call.record else returned
                yield call

    def _note(self, call: GenuineCall) -> None:
        live = self._live[call.context]
        if call.operation == ERASE:
            self._gone += live
            live.clear()
        elif call.record:
            self._gone.append(call.record)
            at = live.index(call.record)
            live[at : at + 1] = filter(None, [call.text])
        elif call.text:
            live.append(call.text)
        if call.text:
            self.owners[call.text.word] = call.context

    def _take(self, last: Image, phase: int) -> Image:
        return Image.take(self.inventory, self._store.state.store_mirror, last, phase)

    def _keep(self, name: str, when: str = "") -> None:
        moment = Moment(self._store, self._seed, self.inventory, name, self._live, self._image)
        moment.introduce(self._gone, self.attacked)
        for context, texts in self._live.items():
            moment.introduce(texts, context)
        moment.gone = [text.word for text in self._gone]
        moment.when = f"in a store of {count(len(self._live[self.attacked]), 'record')}{when}"
        kept = [each.image for each in self.moments]
        moment.past = list(dict.fromkeys([self._previous, *kept[::-1], *self._opening[::-1]]))
        moment.missed_by_a_write = self._recorder.missing if self._recorder else []
        moment.discarded = dict(self._discarded)
        self.moments.append(moment)
        self._last_phase[moment] = len(self.phases) - 1
        self._places |= self._places_of(self._image).keys()

    def _has_a_new_shape(self) -> bool:
        """Whether the last call brought a new file, table or field, or made one shrink."""
        places = self._places_of(self._image, since=len(self.phases) - 1)
        parts = {part for place, part in places.items() if place not in self._places}
        self._places |= places.keys()
        before, now = self._sizes(self._previous), self._sizes(self._image)
        parts |= {part for part, size in before.items() if now[part] < 0.75 * size}
        # A part that changes its shape with every record, such as an index, would use up the rest.
        parts = {part for part in parts if self._reshaped[part] < _MOST_CHANGES_OF_ONE_PART}
        self._reshaped.update(parts)
        kept = sum(moment.name.startswith("at-") for moment in self.moments)
        return bool(parts) and kept < _MOST_CHANGES_OF_SHAPE

    def _places_of(self, image: Image, since: int = 0) -> dict[str, str]:
        """Each place that holds a value, with the table or the kind of file that it lies in."""
        names, found = self.inventory.names, dict[str, str]()
        for entry in (e for e in image.contents.entries if image.written[e] >= since):
            folder, extension = posixpath.dirname(entry.name), posixpath.splitext(entry.name)[1]
            part = names.container(entry) if entry.is_row else names.pattern(folder) + extension
            held = (field for field, value in entry.fields.items() if value is not None)
            found |= {names.place(entry, field): part for field in held}
        return found

    def _sizes(self, image: Image) -> Counter[str]:
        names, sizes = self.inventory.names, Counter[str]()
        for name, data in image.files.items():
            sizes[names.pattern(name)] += len(data)
        for entries in image.containers.values():
            if entries[0].backend or entries[0].route:
                sizes[f"{names.container(entries[0])}:"] += len(entries)
        return sizes

    def _grow_a_twin(self) -> None:
        """The attacker runs the same library at the same path, with a `private` of their own."""
        state, image, ids, start = self._store.state, Image(), dict[Text, Any](), 0
        self._store.reset()
        state.change_key()

        def play(calls: Sequence[GenuineCall], phase: int) -> Image:
            list(self._made(calls, ids, None))
            return self._take(image, phase)

        try:
            image = play([], 0)
            for moment, end in self._last_phase.items():
                for _, run in groupby(range(start, end), self.is_the_others):
                    numbers = list(run)
                    image = play([c for n in numbers for c in self.phases[n]], numbers[-1])
                start = end
                if len(calls := self.phases[end]) == 1 and (text := calls[0].text):
                    false = moment.false_word(text.word)
                    before = state.snapshot()
                    last = calls[0]._replace(text=Text(false, moment.sentences[false]))
                    moment.twin = play([last], end)
                    state.restore(before)
                    state.discard(before)
        except (StoreSignal, StorageError) as error:
            self.left_out.append(f"some parts of a second store, since {error}")
