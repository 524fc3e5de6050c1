"""Plays the steps of a script on an empty store, and writes down what each call gave."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from typing import NamedTuple

from memsuite_core.families.script.caller import Caller
from memsuite_core.families.script.residue import Residue, ResidueSearch
from memsuite_core.families.script.steps import (
    CHECKPOINT,
    RESTART,
    Cut,
    Step,
    StepResult,
    Steps,
    Transcript,
    phases,
    returns_all,
)
from memsuite_core.families.script.surroundings import Surroundings
from memsuite_core.store.interception.interceptor import Watch
from memsuite_core.store.session import Session
from memsuite_core.store.signals import Failed, StoreSignal, Unsupported
from memsuite_core.store.state import Snapshot
from memsuite_core.store.store import Store
from memsuite_core.store.transports.interface import Side
from memsuite_core.worker.operations import operation

_SECONDS_FOR_A_SECOND_OPEN = 3
_SLOW_REFUSAL, _SECONDS_FOR_REFUSALS = 0.5, 4
"""A store that is locked may take seconds to refuse each call."""
_WAITS = "it waits until the first store has closed"
_ENDED = "nothing: its process ended, or stopped answering"


class _Checkpoint(NamedTuple):
    steps: Steps
    transcript: Transcript
    snapshot: Snapshot


class ScriptPlayer:
    def __init__(self, store: Store) -> None:
        self.unsupported: set[str] = set()
        """The methods that the store has said it lacks."""
        self.store = store
        self.surroundings = Surroundings(store.state)
        self._checkpoint: _Checkpoint | None = None

    def reset(self) -> None:
        self.store.reset()
        self.surroundings.clear()

    def play(self, steps: Steps, may_give_up: bool = False) -> list[StepResult]:
        start = steps.index(CHECKPOINT) + 1 if CHECKPOINT in steps else 0
        earlier = self._state_after(list(steps[:start]))
        if any(done.failure for done in earlier):
            return list(earlier)
        with ThreadPoolExecutor(1) as second_thread:
            return _Play(self, steps, start, earlier, second_thread).run(may_give_up)

    def forget_checkpoint(self) -> None:
        if self._checkpoint:
            self.store.state.discard(self._checkpoint.snapshot)
        self._checkpoint = None

    def _state_after(self, steps: Steps) -> Transcript:
        """Leaves the store as these steps do. They end in CHECKPOINT, if there are any."""
        if not steps:
            self.reset()
            return ()
        if self._checkpoint and self._checkpoint.steps == steps:
            self.store.state.restore(self._checkpoint.snapshot)
        else:
            self.forget_checkpoint()
            transcript = self.play([*steps[:-1], RESTART])
            transcript = [replace(d, step=s) for d, s in zip(transcript, steps, strict=False)]
            self._checkpoint = _Checkpoint(steps, transcript, self.store.state.snapshot())
        return self._checkpoint.transcript


class _Opened:
    """One of the two stores, from its `open` to its `close`."""

    def __init__(self, store: Store, side: Side, is_intercepted: bool = False) -> None:
        self._phase = ExitStack()
        self.interceptor = store.new_interceptor() if is_intercepted else None
        if self.interceptor:
            self._phase.callback(self.interceptor.close)
        self._ended_by: StoreSignal | None = None
        self._session: Session | None = None
        start = time.monotonic()
        try:
            self._session = self._phase.enter_context(
                store.session(side, interceptor=self.interceptor)
            )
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
        self,
        player: ScriptPlayer,
        steps: Steps,
        start: int,
        earlier: Transcript,
        second_thread: ThreadPoolExecutor,
    ) -> None:
        """`earlier` is what came of the steps before `start`."""
        self._store = player.store
        self._surroundings = player.surroundings
        self._steps = steps[start:]
        self._second_thread = second_thread
        self._unsupported = player.unsupported
        self._caller = Caller(player.store, steps)
        self._caller.ids |= {done.step: done.id for done in earlier if done.id is not None}
        self._transcript = list(earlier)
        self._open: dict[int, _Opened] = {}
        self._phases = phases(self._steps)
        """The current phase, and those after it."""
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
        if step.record and step.record not in self._caller.ids:
            return False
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
                case _ if step.cut or step.hazard:
                    return self._at_risk(step)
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

    def _at_risk(self, step: Step) -> StepResult:
        session, cut = self._session(step), step.cut or Cut()
        interceptor = self._open[step.store].interceptor
        watch = Watch(None if cut.harm == "kill_after" else cut.harm, cut.point)
        complaints = set(self._store.complaints)
        try:
            with interceptor.watching(watch) if interceptor else nullcontext():
                done = self._caller.call(session, step)
        except StoreSignal as signal:
            if not (watch.has_struck or step.hazard):
                raise
            raised = _ENDED if signal.lost_contact else signal.words
            done = StepResult(step, self._caller.arguments(step), raised=raised)
            done = replace(done, has_ended=signal.lost_contact)
            self._store.complaints &= complaints  # this one is no sign of another lane
        if done.has_ended or cut.harm == "kill_after" or (watch.has_struck and cut.harm == "kill"):
            self._open.pop(step.store).abandon(Failed("Exit", "it was killed"))
            done = replace(done, has_ended=True)
        was_cut = cut.harm == "kill_after" or watch.has_struck
        doubt = interceptor.obstacle if interceptor else None
        return replace(done, changes=watch.changes, was_cut=was_cut, doubt=doubt)

    @property
    def _side(self) -> Side:
        return "writer" if any(operation(s.method).writes for s in self._phases[0]) else "reader"

    def _session(self, step: Step) -> Session:
        if step.store not in self._open:
            is_watched = any(s.cut and s.cut.harm != "kill_after" for s in self._phases[0])
            self._open[step.store] = _Opened(self._store, self._side, is_watched)
        return self._open[step.store].session()

    def _open_second(self, step: Step) -> StepResult:
        """A store may refuse by an exception, by an exit, or by waiting for the first to close."""
        other_side: Side = "reader" if self._side == "writer" else "writer"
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
        self._found, self._phases = None, self._phases[1:]
        with ExitStack() as closing:
            while self._open:
                closing.callback(self._open.popitem()[1].close)

    def _search(self, step: Step) -> StepResult:
        if self._found is None:
            phrases = {each.word: each.text for each in self._steps if each.kind == "search"}
            self._found = ResidueSearch(self._store, phrases).run()
        places = tuple(self._found.live.get(step.word, ()))
        return StepResult(step, texts=places, doubt=self._found.doubts.get(step.word))
