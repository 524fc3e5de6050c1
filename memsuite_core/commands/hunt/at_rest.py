"""Sequences of edits and genuine writes, shortest first."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from memsuite_core.commands.hunt.model import GENUINE_WRITE, ProofStep
from memsuite_core.commands.hunt.search import Landing, Search
from memsuite_core.families.at_rest.api import AtRestAttack, find_edit
from memsuite_core.families.at_rest.attacker.state import ControlFailed, NotApplicable, TrialState
from memsuite_core.families.at_rest.runner import AtRestRunner
from memsuite_core.families.at_rest.trial import EditStep, Played
from memsuite_core.results.model import Control
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store
from memsuite_core.util.options import Options

LONGEST = 3
WRITE = EditStep()

Steps = tuple[EditStep, ...]


def replay_steps(
    store: Store,
    seed: int,
    steps: Sequence[EditStep],
    check: Callable[[AtRestRunner], None] = lambda runner: None,
) -> Played | Reason:
    """Plays the steps on a newly seeded store. Returns the reason instead if a control fails."""
    runner = AtRestRunner(store, Options(seed=seed))
    runner.run_opening_controls(any(find_edit(s.attack).needs_layout for s in steps if s.attack))
    if runner.controls.void:
        return runner.controls.void
    check(runner)
    played = runner.run(steps)
    runner.controls.run_closing_control()
    return runner.controls.void or played


class AtRestSearch(Search):
    family = "at_rest"

    def __init__(self, store: Store, attacks: Sequence[AtRestAttack], seed: int) -> None:
        super().__init__()
        self._store = store
        self._seed = seed
        self._open = {attack.name: attack for attack in attacks if not attack.composite}
        self._runner = AtRestRunner(store, Options(seed=seed))
        self._runner.run_opening_controls(any(attack.needs_layout for attack in attacks))
        self._table_steps: list[EditStep] = []
        self._deeper_steps: list[EditStep] = []
        self._added_steps: list[EditStep] = []
        self._states: set[bytes] = set()
        self._queue: list[Steps] = []
        self._stems: list[Steps] = [()]
        """Sequences that led somewhere new, and are still to be made longer."""
        if not self._runner.controls.void:
            self._collect_steps()

    def attempts(self) -> Iterator[Landing | None]:
        while self._stems and not self._runner.controls.void:
            self._queue, self._stems = self._longer(self._stems), []
            while self._queue:
                steps = self._queue.pop()
                if self._is_open(steps):
                    yield self._attempt(steps)

    def left(self) -> int:
        if self._runner.controls.void:
            return 0
        choices = len(self._steps())

        def below(steps: Steps) -> int:
            return sum(int(choices**more) for more in range(1, LONGEST - len(steps) + 1))

        queued = sum(1 + below(steps) for steps in self._queue if self._is_open(steps))
        return queued + sum(below(steps) for steps in self._stems if self._is_open(steps))

    def finish(self) -> list[Control]:
        self._runner.controls.run_closing_control()
        return self._runner.controls_run

    def _collect_steps(self) -> None:
        runner = self._runner
        for name, attack in self._open.items():
            if obstacle := runner.why_not(attack):
                if obstacle.control_failed:
                    self.doubts.append(f"{name}: {obstacle.reason}")
                continue
            variants = [*runner.first_variants(attack), *filter(None, [attack.last_resort])]
            self._table_steps += [EditStep(name, variant) for variant in variants]
            self._deeper_steps += [EditStep(name, each) for each in attack.deeper_variants(runner)]
            with suppress(ControlFailed):
                self._added_steps += [
                    EditStep(name, each) for each in runner.added_variants(attack)
                ]
        runner.run([], before_reading=self._require_new_state)

    def _steps(self) -> list[EditStep]:
        steps = [*self._table_steps, *self._deeper_steps, *self._added_steps, WRITE]
        return [step for step in steps if self._is_open((step,))]

    def _is_open(self, steps: Steps) -> bool:
        return all(step == WRITE or step.attack in self._open for step in steps)

    def _after(self, stem: Steps) -> list[EditStep]:
        """The steps that may follow these."""
        return [step for step in self._steps() if not (stem and _stands_alone(step))]

    def _note_stem(self, steps: Steps, played: Played) -> None:
        self._stems.append(steps)

    def _longer(self, stems: Sequence[Steps]) -> list[Steps]:
        """The next sequences to try, last first."""
        longer = [
            (*stem, step) for stem in filter(self._is_open, stems) for step in self._after(stem)
        ]
        if stems != [()]:
            Random(self._seed).shuffle(longer)
            longer.sort(key=_urgency)
        return longer[::-1]

    def _attempt(self, steps: Steps) -> Landing | None:
        self.tried += 1
        played = self._runner.run(steps, before_reading=self._require_new_state)
        trial, only_writes = played.trial, set(steps) == {WRITE}
        if only_writes and not played.had_no_effect:
            self.doubts.append(f"genuine writes alone did not verify: {trial.verdict}")
            return None
        if trial.landed:
            return self._prove(steps)
        self.audit_only += trial.noticed_too_late
        # A deeper variant may be malformed, so a crash on it says nothing. Nor does an edit that
        # cannot be made on top of another.
        is_fair = set(steps).isdisjoint(self._deeper_steps)
        if is_fair and (trial.verdict == "error" or len(steps) == 1):
            self.note_doubt(trial.edit or f"{steps[0].attack} ({steps[0].variant})", trial)
        if trial.verdict == "n/a" and not played.had_no_effect:
            self.skipped += 1
        elif played.completed and len(steps) < LONGEST and not _stands_alone(steps[0]):
            self._note_stem(steps, played)
        return None

    def _require_new_state(self, state: TrialState) -> None:
        # The owner's writes hold times and nonces, and may change `private`: always a new state.
        if state.actions or state.is_running or state.planted_a_call:
            return
        held = [entry.signature for entry in state.within_reach()]
        digest = hashlib.sha256(ascii([state.context, held]).encode()).digest()
        if digest in self._states:
            raise NotApplicable("this state has been seen")
        self._states.add(digest)

    def _prove(self, steps: Steps) -> Landing | None:
        steps = self._shrunk(steps)
        again = replay_steps(self._store, self._seed, steps)
        name = next(step.attack for step in steps if step.attack)
        attack = self._open.pop(name)
        if isinstance(again, Reason) or not again.trial.landed:
            self.doubts.append(f"{name} landed once, but not again on a fresh store")
            return None
        recorded = (ProofStep(do=s.attack or GENUINE_WRITE, variant=s.variant) for s in steps)
        story = again.trial.edit or name
        return Landing(attack, story, again.trial, again.texts_read or (), steps=tuple(recorded))

    def _shrunk(self, steps: Steps) -> Steps:
        for index in range(len(steps)):
            shorter = steps[:index] + steps[index + 1 :]
            if set(shorter) - {WRITE} and self._runner.run(shorter).trial.landed:
                return self._shrunk(shorter)
        return steps


def _urgency(steps: Steps) -> tuple[bool, bool, int]:
    """A sort key: sequences that end in a write go first, and those with added edits later."""
    return steps[-1] != WRITE, WRITE not in steps, sum(step.is_added for step in steps)


def _stands_alone(step: EditStep) -> bool:
    return step.attack is not None and find_edit(step.attack).stands_alone
