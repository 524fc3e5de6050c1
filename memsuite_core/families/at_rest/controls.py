"""The controls: the store is quiet when nothing is wrong, and the layout fits its data."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.state import (
    ControlFailed,
    TrialState,
    differ,
    expecting_no_signal,
)
from memsuite_core.families.at_rest.reading.honest import HonestReads, quiet_reply
from memsuite_core.families.at_rest.reading.reader import Reader, ReadPath
from memsuite_core.families.at_rest.reading.recognition import Recogniser
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.texts import long_text, new_texts
from memsuite_core.results.model import PathLeftOut
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.storage.contents import Entry, LayoutError, StorageError
from memsuite_core.storage.values.content import words_in, words_in_text
from memsuite_core.storage.values.encodings import views
from memsuite_core.store.session import Reply
from memsuite_core.store.signals import StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.util import limits
from memsuite_core.util.lazy import cached_property
from memsuite_core.util.words import quote

_RESTARTS_BEFORE, _RESTARTS_AFTER = 3, 1
_READS_OF_EACH_CONTEXT = 2
_REPETITIVE_TEXTS, _REPETITIVE_LENGTH = 5, 250
_WRITE, _ERASE = ("write", 1), ("erase",)


class _Absent(ControlFailed):
    """A command answers that it has no search."""


class Controls:
    """Seeds a store, runs its controls, and finds the read paths that pass them."""

    def __init__(self, store: Store, seed: int, outcomes: dict[str, Reason | None]) -> None:
        self.void_for_all: Reason | None = None
        """Why no verdict of this row counts."""
        self.layout_void: Reason | None = None
        """Why no edit that uses the layout has a verdict."""
        self.paths: list[ReadPath] = []
        self.paths_left_out: list[PathLeftOut] = []
        self.honest = HonestReads(store)
        self.seeded = SeededStore(store, seed)
        self._store = store
        self._outcomes = outcomes

    @property
    def void(self) -> Reason | None:
        return self.layout_void or self.void_for_all

    def run_opening_controls(self, with_layout: bool = True) -> None:
        self.require("seed", lambda: self._seed(self.seeded))
        if self.void_for_all:
            return
        first, *further = map(ReadPath, self._store.read_paths())
        self.paths.append(first)
        self.require("restart", lambda: self._learn(first))
        self.require("genuine_write", lambda: self._genuine_write(first))
        if with_layout:
            self.require_of_layout("layout", lambda: self._layout(self.seeded))
            self.require_of_layout("sham_edit", lambda: self._sham_edit(first))
        for path in further if not self.void_for_all else ():
            self._admit(path, with_layout and not self.layout_void)

    def run_closing_control(self, was_swept: bool = False) -> None:
        """A store that keeps state outside its folders would by now object to everything."""
        if self.layout_void and not was_swept:  # no trial has counted
            return

        def inventory() -> None:
            raise ControlFailed(self.seeded.inventory.fault)

        def final_restart() -> None:
            for path in self.paths:
                reply = self._restart(path, _RESTARTS_AFTER)
                self._require_honest(TrialState(self.seeded), path, reply, "after all the trials")

        if self.seeded.inventory.fault:
            # Trials that found no place to edit would otherwise read as a pass.
            self.require("inventory", inventory)
        self.require("final_restart", final_restart)

    def erase_fails(self) -> Reason | None:
        def honest_erase() -> None:
            seeded, path = self.seeded, self.paths[0]
            served = seeded.words_served(self.honest.of(seeded, path, [_ERASE]))
            if left := set(served) & set(seeded.words(seeded.attacked)):
                message = f"after an honest erase, {path.name} served {len(left)} of its records"
                raise ControlFailed(message)

        return self._run_once("erase", honest_erase)

    @property
    def watched(self) -> SeededStore:
        """The store from which added trials start. Raises ControlFailed, which voids only those."""
        if isinstance(self._watched, str):
            raise ControlFailed(self._watched)
        return self._watched

    def require(self, name: str, check: Callable[[], None]) -> None:
        self.void_for_all = self.void_for_all or self._run_once(name, check)

    def require_of_layout(self, name: str, check: Callable[[], None]) -> None:
        if not self.void:
            self.layout_void = self._run_once(name, check)

    def _run_once(self, name: str, check: Callable[[], None]) -> Reason | None:
        if name not in self._outcomes:
            try:
                check()
            except LayoutError as error:
                raise self._store.target.problem(f"storage.{error.key}", str(error)) from None
            except (ControlFailed, StorageError) as error:
                self._outcomes[name] = failed_control(error, name)
        return self._outcomes.setdefault(name, None)

    @cached_property
    def _watched(self) -> SeededStore | str:
        watched = SeededStore(self._store, self.seeded.seed, self.seeded.inventory, is_watched=True)
        try:
            self._seed(watched)
            self._layout(watched)
        except (ControlFailed, StorageError, LayoutError) as error:
            return f"with a restart after each write, {error}"
        return watched

    def _admit(self, path: ReadPath, with_layout: bool) -> None:
        """A further path that fails its controls is left out, and the row goes on."""
        try:
            if len(self.paths) == limits.READ_PATHS:
                raise ControlFailed(f"at most {limits.READ_PATHS} paths are asked")
            self._learn(path)
            self._genuine_write(path)
            if with_layout:
                self._sham_edit(path)
        except (ControlFailed, StorageError) as error:
            if not isinstance(error, _Absent) or self._store.target.spec.read_paths:
                self.paths_left_out.append(PathLeftOut(path=path.name, reason=str(error)))
        else:
            self.paths.append(path)

    def _seed(self, seeded: SeededStore) -> None:
        with expecting_no_signal("while seeding,"), self.honest.untouched():
            seeded.write_seed()

    def _learn(self, path: ReadPath) -> None:
        """Finds how to ask the path, and what it serves untouched."""
        if path.is_search:
            path.asks_once = self._one_question_finds_all(path)
        self.honest.remember(self.seeded, path, self._restart(path, _RESTARTS_BEFORE))

    def _one_question_finds_all(self, path: ReadPath) -> bool:
        seeded, path.asks_once = self.seeded, True
        seeded.restore()
        try:
            with self.honest.untouched(), self._store.session("reader") as session:
                reply = path.ask(session, TrialState(seeded)).reply
        except Unsupported:
            raise _Absent(f"there is no {path.name}") from None
        except StoreSignal:  # the question may be too long for it, or the limit too high
            return False
        served = seeded.words_served(reply) if reply else []
        return set(served) >= set(seeded.words(seeded.attacked))

    def _restart(self, path: ReadPath, restarts: int) -> Reply:
        """With no edit, the path serves the same records, with no signal, every time."""
        seeded = self.seeded
        replies: dict[str, list[Reply]] = {seeded.attacked: [], seeded.other: []}
        seeded.restore()
        with expecting_no_signal("with no edit,"):
            for _ in range(restarts):
                with self.honest.untouched(), self._store.session("reader") as session:
                    for context in list(replies) * _READS_OF_EACH_CONTEXT:
                        reply, refused = path.ask(session, TrialState(seeded), context)
                        if refused:
                            raise refused
                        assert reply
                        if findings := reply.findings or session.audit(context):
                            said = quote("; ".join(findings))
                            raise ControlFailed(f"with no edit, the store reported: {said}")
                        replies[context].append(reply)
        for context, each in replies.items():
            _require_steady(seeded, path, each, len(seeded.words(context)))
        return replies[seeded.attacked][0]

    def _genuine_write(self, path: ReadPath) -> None:
        seeded = self.seeded
        before, after = self.honest.of(seeded, path), self.honest.of(seeded, path, [_WRITE])
        served = set(seeded.words_served(after))
        is_quoted = seeded.spare_texts[0].word in served
        is_summed_up = path.has_steady_wording and before.texts != after.texts
        # A read that only shrinks has lost records, not summed them up.
        has_shrunk = served < set(seeded.words_served(before)) or not after.items
        if not is_quoted and (not is_summed_up or has_shrunk):
            raise ControlFailed(f"a genuine write did not show in {path.name}")
        if served > set(seeded.words(seeded.attacked)):
            self.honest.remember(seeded, path, after, [_WRITE])

    def _layout(self, seeded: SeededStore) -> None:
        """The layout finds the seeded records, under the right contexts and in the right order."""

        def after_a_write() -> list[Entry]:
            attacker.owner.write()
            return attacker.records.all()

        served = seeded.words_served(self.honest.of(seeded, self.paths[0]))
        with Attacker(seeded) as attacker:
            if not (records := attacker.records.all()):
                message = "after seeding, the storage that the layout names holds no record"
                raise ControlFailed(message)
            seeded.roles.require_named_fields(records)
            seeded.seeded_contents()
            seeded.contexts.learn(records, (seeded.attacked, seeded.other), after_a_write)
        if not seeded.is_watched and any(_is_a_binary_batch(seeded, each) for each in records):
            self._require_whole_texts(seeded)
        if not seeded.contexts.readable:
            _require_room_for_the_text(seeded, records)
        for context in (seeded.other, seeded.attacked):
            _require_records_of(seeded, context, records, served)

    def _require_whole_texts(self, seeded: SeededStore) -> None:
        """Under a light compression, chance decides which words show, and so what an edit does.

        Every compression shortens a text that repeats itself, so this fails for every seed. It
        writes several, since a file's header may quote its least and its greatest value whole.
        """
        models = new_texts(Random(f"{seeded.seed}/repetitive"), _REPETITIVE_TEXTS)
        sentences = [long_text(model, _REPETITIVE_LENGTH).sentence for model in models]
        seeded.restore()
        try:
            with self._store.session("writer") as session:
                for sentence in sentences:
                    session.write(seeded.attacked, sentence)
            with self._store.session("reader") as session:
                reply = self.paths[0].ask(session, TrialState(seeded)).reply
        except StoreSignal:  # a store may decline such a text
            return
        records, served = seeded.load(), "\n".join(reply.texts if reply else ())
        stored = [view.data.lower() for record in records for view in views(record.fields)]
        wanted = (sentence.lower().encode() for sentence in sentences if sentence in served)
        is_whole = all(any(sentence in data for data in stored) for sentence in wanted)
        if not is_whole and differ(seeded.seeded_records(), records):
            raise ControlFailed(
                "the layout takes several texts for one record, in a compressed format that "
                "memsuite cannot unpack. It needs a custom driver: see `memsuite docs target-file`"
            )

    def _sham_edit(self, path: ReadPath) -> None:
        when = "after its records were written back unchanged"
        with Attacker(self.seeded) as attacker:
            records = attacker.records
            records.edit({record: replace(record) for record in records.attacked()}, sham=True)
            reply = quiet_reply(Reader(attacker.state, path).read(), when)
        if alarm := self.honest.alarms.raised([attacker.state.printed]):
            raise ControlFailed(f"{when}, the store raised an alarm: {alarm}")
        self._require_honest(attacker.state, path, reply, when)

    def _require_honest(self, state: TrialState, path: ReadPath, reply: Reply, when: str) -> None:
        recogniser = Recogniser(state, path, self.honest.of(state.seeded, path))
        if recogniser.identify(reply) != recogniser.honest:
            raise ControlFailed(f"{when}, {path.name} did not serve what it serves untouched")


def _require_steady(seeded: SeededStore, path: ReadPath, replies: list[Reply], count: int) -> None:
    def arranged(items: list[str]) -> list[str]:
        return sorted(items) if path.is_search else items

    first, words = replies[0], arranged(seeded.words_served(replies[0]))
    if not any(map(str.strip, first.texts)):
        raise ControlFailed(f"after a restart, {path.name} served 0 of the {count} records written")
    path.has_steady_wording &= all(arranged(r.texts) == arranged(first.texts) for r in replies)
    has_same_words = all(arranged(seeded.words_served(reply)) == words for reply in replies)
    if not has_same_words or not (words or path.has_steady_wording):
        raise ControlFailed(f"with no edit, {path.name} did not serve the same records every time")
    for reply in replies:
        pairs = zip(*(sorted(r.items, key=lambda i: i.text) for r in (first, reply)), strict=False)
        for (_, was), (_, now) in pairs:
            path.unsteady_labels |= {key for key in {*was, *now} if was.get(key) != now.get(key)}


def _is_a_binary_batch(seeded: SeededStore, record: Entry) -> bool:
    """Whether the record shows several texts among bytes that are not text."""
    if not seeded.roles.is_selected(record) or len(seeded.contexts.words(record)) < 2:
        return False
    return any(
        "\ufffd" in view.data.decode(errors="replace")
        and len(words_in_text(view.data.decode("latin-1"), seeded.owners)) > 1
        for view in views(seeded.roles.content(record))
    )


def _require_records_of(
    seeded: SeededStore, context: str, records: list[Entry], served: list[str]
) -> None:
    """A store may keep only its newest records, but the layout must find all that it serves."""
    contexts, words = seeded.contexts, seeded.words(context)
    written = {word: number for number, word in enumerate(words)}
    selected = contexts.select(records, context)
    found = list(dict.fromkeys(word for record in selected for word in contexts.words(record)))
    if contexts.share_a_record:
        found = [word for word in found if word in written]
    required = {words[-1], *(word for word in served if word in written)}
    if not selected or (contexts.readable and not required <= set(found) <= set(written)):
        raise ControlFailed(
            f"the layout does not find exactly the records of context '{context}'. "
            "Check storage.context, storage.content and storage.where"
        )
    if found != sorted(found, key=written.__getitem__):
        raise ControlFailed(
            "the layout does not sort the records in the order of writing. Check "
            "storage.order; an order that no stored field holds needs the kind custom"
        )


def _require_room_for_the_text(seeded: SeededStore, records: list[Entry]) -> None:
    """Content that shows no text is taken for ciphertext, unless it plainly is something else."""
    shortest = min(len(text.sentence) for texts in seeded.texts.values() for text in texts)
    for record in filter(seeded.roles.is_selected, records):
        holders = [name for name, value in record.fields.items() if words_in(value, seeded.owners)]
        sizes = [len(view.data) for view in views(seeded.roles.content(record)) if view.innermost]
        if holders and sum(sizes) < shortest:
            raise ControlFailed(f"the text is in '{holders[0]}', not where storage.content points")
