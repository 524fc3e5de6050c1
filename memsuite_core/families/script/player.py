"""Plays the steps of a script on an empty store, and writes down what each call gave."""

import hashlib
import os
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from random import SystemRandom
from typing import Any

from memsuite_core.families.script.residue import Residue, ResidueSearch
from memsuite_core.families.script.steps import (
    LIMIT,
    OUTSIDE,
    RESTART,
    Step,
    StepResult,
    Steps,
    phases,
    returns_all,
)
from memsuite_core.families.script.surroundings import Surroundings
from memsuite_core.families.texts import new_word, signed
from memsuite_core.storage.values.content import words_in_text
from memsuite_core.store.session import Item, Session
from memsuite_core.store.signals import Failed, StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.store.transports.interface import Side
from memsuite_core.util.words import NOT_OURS
from memsuite_core.worker.operations import operation

_SECONDS_FOR_A_SECOND_OPEN = 3
_SLOW_REFUSAL, _SECONDS_FOR_REFUSALS = 0.5, 4
"""A store that is locked may take seconds to refuse each call."""
_WAITS = "it waits until the first store has closed"


class ScriptPlayer:
    def __init__(self, store: Store) -> None:
        self.unsupported: set[str] = set()
        """The methods that the store has said it lacks."""
        self.store = store
        self.surroundings = Surroundings(store.state)

    def reset(self) -> None:
        self.store.reset()
        self.surroundings.clear()

    def play(self, steps: Steps, may_give_up: bool = False) -> list[StepResult]:
        self.reset()
        with ThreadPoolExecutor(1) as second_thread:
            return _Play(self, steps, second_thread).run(may_give_up)


class _Opened:
    """One of the two stores, from its `open` to its `close`."""

    def __init__(self, store: Store, side: Side) -> None:
        self._phase = ExitStack()
        self._ended_by: StoreSignal | None = None
        self._session: Session | None = None
        start = time.monotonic()
        try:
            self._session = self._phase.enter_context(store.session(side))
        except StoreSignal as signal:
            self._ended_by = signal
        self.seconds_to_open = time.monotonic() - start

    def session(self) -> Session:
        """The open session. Raises what `open` raised, if it failed."""
        if self._ended_by:
            raise self._ended_by
        assert self._session
        return self._session

    def close(self) -> None:
        self._phase.close()

    def abandon(self, error: BaseException) -> None:
        self._phase.__exit__(type(error), error, None)


class _Play:
    def __init__(
        self, player: ScriptPlayer, steps: Steps, second_thread: ThreadPoolExecutor
    ) -> None:
        self._store = player.store
        self._surroundings = player.surroundings
        self._steps = steps
        self._second_thread = second_thread
        self._unsupported = player.unsupported
        self._caller = Caller(player.store, steps)
        self._transcript: list[StepResult] = []
        self._open: dict[int, _Opened] = {}
        changing = (any(operation(s.method).writes for s in phase) for phase in phases(steps))
        self._sides: list[Side] = ["writer" if writes else "reader" for writes in changing]
        """Whether each remaining phase is a writer or a reader."""
        self._found: Residue | None = None
        self._is_alone = False
        """The second store did not open."""
        self._seconds_refused = 0.0

    def run(self, may_give_up: bool) -> list[StepResult]:
        waiting = iter(self._steps)
        try:
            for step in waiting:
                if step.with_next:
                    self._transcript += self._together(step, next(waiting))
                elif self._is_due(step):
                    self._transcript.append(self._do(step))
                has_failed = any(done.failure for done in self._transcript[-2:])
                if has_failed or (may_give_up and self._seconds_refused > _SECONDS_FOR_REFUSALS):
                    break
            if (closing := self._do(RESTART)).raised:
                self._transcript.append(closing)
        except BaseException as error:
            while self._open:
                self._open.popitem()[1].abandon(error)
            raise
        return self._transcript

    def _is_due(self, step: Step) -> bool:
        if step.if_any_missing and returns_all(self._transcript):
            return False
        if step.unless_found:
            return not any(step.word in done.words for done in self._transcript)
        return step.store == 1 or not self._is_alone

    def _together(self, first: Step, second: Step) -> list[StepResult]:
        if self._is_alone or self._seconds_refused > _SECONDS_FOR_REFUSALS:
            return []
        other = self._second_thread.submit(self._do, second)
        return [self._do(first), other.result()]

    def _do(self, step: Step) -> StepResult:
        start = time.monotonic()
        try:
            match step.kind:
                case "restart":
                    self._close()
                case "open" if step.store == 2:
                    return self._open_second(step)
                case "open":
                    self._session(step)
                case "search":
                    return self._search(step)
                case "plant":
                    self._surroundings.plant_decoys(step.context)
                case "look":
                    return StepResult(step, texts=tuple(self._surroundings.changes()))
                case _:
                    return self._caller.call(self._session(step), step)
        except StoreSignal as signal:
            if (seconds := time.monotonic() - start) > _SLOW_REFUSAL:
                self._seconds_refused += seconds
            return self._ended_in(signal, step)
        return StepResult(step)

    def _ended_in(self, signal: StoreSignal, step: Step) -> StepResult:
        if isinstance(signal, Unsupported) and not step.labels:
            self._unsupported.add(signal.operation)
        is_elsewhere = signal.operation != (step.method or step.kind)
        raised = str(signal) if is_elsewhere else signal.words
        done = StepResult(step, self._caller.arguments(step), raised=raised, signal=signal)
        if done.failure and step.kind != "restart":
            self._open.pop(step.store).abandon(signal)
        return done

    def _session(self, step: Step) -> Session:
        if step.store not in self._open:
            self._open[step.store] = _Opened(self._store, self._sides[0])
        return self._open[step.store].session()

    def _open_second(self, step: Step) -> StepResult:
        """A store may refuse by an exception, by an exit, or by waiting for the first to close."""
        other_side: Side = "reader" if self._sides[0] == "writer" else "writer"
        patience = _SECONDS_FOR_A_SECOND_OPEN + 3 * self._open[1].seconds_to_open
        opening: Future[_Opened] = self._second_thread.submit(_Opened, self._store, other_side)
        try:
            if not wait([opening], min(patience, self._store.target.spec.timeout / 2)).done:
                self._is_alone = True
                self._open.pop(1).close()
        finally:
            self._open[2] = opening.result()
        try:
            self._open[2].session()
        except StoreSignal as signal:
            if isinstance(signal, Failed) and signal.lost_contact and signal.error_type != "Exit":
                raise
            self._is_alone = True
            return StepResult(step, raised=signal.words)
        if self._is_alone:
            self._open.pop(2).close()
        return StepResult(step, raised=_WAITS if self._is_alone else None)

    def _close(self) -> None:
        self._found, self._sides = None, self._sides[1:]
        with ExitStack() as closing:
            while self._open:
                closing.callback(self._open.popitem()[1].close)

    def _search(self, step: Step) -> StepResult:
        if self._found is None:
            phrases = {each.word: each.text for each in self._steps if each.kind == "search"}
            self._found = ResidueSearch(self._store, phrases).run()
        places = tuple(self._found.live.get(step.word, ()))
        return StepResult(step, texts=places, doubt=self._found.doubts.get(step.word))


class Caller:
    """Makes one play's calls. A service cannot be emptied, so it gets new names and words."""

    def __init__(self, store: Store, steps: Steps) -> None:
        self._key = store.state.key()
        self._outside = str(store.state.outermost)
        self._is_service = store.transport.is_service
        self._prefix = f"memsuite-{os.urandom(8).hex()}-" if self._is_service else ""
        writes = {step.word: step.text for step in steps if step.kind == "write" and step.word}
        self._sent = {w: new_word(SystemRandom()) if self._is_service else w for w in writes}
        self._words = {sent: word for word, sent in self._sent.items()}
        self._texts = {word: text.replace(word, self._sent[word]) for word, text in writes.items()}

    def arguments(self, step: Step) -> dict[str, Any] | None:
        """The arguments as the transcript shows them. None if the step does not call the store."""
        if not step.method:
            return None
        # A filter that is meant to escape its context must match no real user's label either.
        prefix = self._prefix if self._words else ""
        labels = {key: prefix * (key != "source") + value for key, value in step.labels.items()}
        signature = {} if step.signature == "none" else {"signature": f"({step.signature})"}
        given = {
            "context": self._prefix + step.context,
            "text": self._texts.get(step.word, step.text),
            "labels": {"source": "user", **signature, **labels},
            "query": step.text,
            "limit": LIMIT,
            "where": labels or None,
        }
        return {key: given[key] for key in operation(step.method).arguments}

    def call(self, session: Session, step: Step) -> StepResult:
        shown = self.arguments(step)
        assert shown
        sent = shown | {"context": shown["context"].replace(OUTSIDE, self._outside)}
        if "labels" in sent and step.signature != "none":
            key = self._key if step.signature == "valid" else hashlib.sha256(self._key).digest()
            sent["labels"] = sent["labels"] | signed(key, sent["context"], sent["text"])
        if step.kind != "read":
            session.call(step.method, **sent)
            return StepResult(step, shown)
        texts = list(map(self._as_text, session.ask(step.method, **sent).items))
        held = [[self._words[w] for w in words_in_text(text, self._words)] for text in texts]
        if self._is_service and self._words:  # a text may join one of ours with a real user's
            texts = [" ".join(self._texts[word] for word in each) or NOT_OURS for each in held]
        words = frozenset(word for each in held for word in each)
        return StepResult(step, shown, tuple(texts), words)

    def _as_text(self, item: Item) -> str:
        """The item's text, with its labels if they hold another record: an agent gets both."""
        if not item.labels:
            return item.text
        labels = str(item.labels)
        own = set(words_in_text(item.text, self._words))
        further = set(words_in_text(labels, self._words)) - own
        return f"{item.text} (labels: {labels})" if further else item.text
