"""Runs each at-rest attack's trials on one store, behind its controls."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from memsuite_core.families.at_rest.api import ERASE, AtRestAttack, Need, find_edit
from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.records import RecordEditor
from memsuite_core.families.at_rest.attacker.state import ControlFailed, NotApplicable
from memsuite_core.families.at_rest.calls import PlantedCall, possible_calls
from memsuite_core.families.at_rest.coverage import Coverage
from memsuite_core.families.at_rest.edit_lane import further_lane, outcome, play_edits, undecided
from memsuite_core.families.at_rest.player import BeforeReading, EditStep, Played
from memsuite_core.families.at_rest.setup import Setup
from memsuite_core.families.at_rest.structure import Structure, structure_of
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.families.keep import folder_name
from memsuite_core.families.lanes.ahead import Ahead
from memsuite_core.families.lanes.lanes import Lanes
from memsuite_core.families.lanes.side_by_side import Interference
from memsuite_core.results.model import Trial
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.store.store import Store
from memsuite_core.util import limits
from memsuite_core.util.lazy import cached_property

_MOST_TIME_OUTS = 2
_NO_PLACE = Reason("no_place", "the store has no place for this edit")
_UNREACHED = Reason("unreached_record", "no read reaches the record whose label was changed")
_FOR_THE_CONTENT = Reason(
    "signal_for_content", "this decides nothing: the store's signal is for the record's content"
)


class _NotKnownYet(Exception):
    """A plan depends on a trial that has not been taken."""


class AtRestRunner:
    """It is also the `StoreFacts` with which attacks plan."""

    def __init__(
        self, store: Store, seed: int, keep: Path | None = None, lanes: Lanes | None = None
    ) -> None:
        self.setup = Setup(store, seed)
        self.target = store.target.spec
        self.layout = self.setup.seeded.layout
        self._store = store
        self._keep = keep
        # What counts as an alarm depends on all that the store has said before, in order.
        self._lanes = lanes if lanes and not self.target.alarms else Lanes(store)
        self._ahead = Ahead(self._lanes, self._play, partial(further_lane, self.setup), outcome)
        self._is_foreseeing = False
        self._trials: dict[str, list[Trial]] = {}
        self._played: dict[EditStep, Played] = {}
        self._time_outs = 0

    def run_opening_controls(self) -> None:
        self.setup.run_opening_controls()
        self.setup.require("edit_has_effect", self._check_effect)

    def measure(self, attacks: Sequence[AtRestAttack]) -> dict[str, list[Trial]]:
        """With all the controls. Raises Interference."""
        start = time.monotonic()
        self.run_opening_controls()
        self._ahead.seconds_to_equip = time.monotonic() - start
        if not self.setup.void:
            with self._ahead:
                for attack in attacks if not self.target.alarms else ():
                    self._foresee(attack, self._first_variants_if_it_applies)
                for attack in attacks:
                    self.trials(attack)
            self.setup.run_closing_control()
        if self.setup.void and self._lanes.further:
            raise Interference(self.setup.void)
        return {attack.name: self.trials(attack) for attack in attacks}

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.setup.seeded)

    def trials(self, attack: AtRestAttack) -> list[Trial]:
        if self.setup.void:
            return [Trial(**self.setup.void.as_outcome())]
        if attack.name not in self._trials:
            self._trials[attack.name] = self._run_attack(attack)
        return self._trials[attack.name]

    def obstacle(self, attack: AtRestAttack) -> Trial | None:
        """What keeps this one attack from being measured, if anything does."""
        try:
            if unmet := self._unmet(attack.needs):
                return unmet
            if ERASE in attack.needs and (reason := self.setup.erase_fails()):
                return Trial(**reason.as_outcome())
        except NotApplicable as error:
            return Trial(**error.reason.as_outcome())
        return None

    def first_variants(self, attack: AtRestAttack) -> Sequence[str]:
        return () if self._unmet(attack.first_needs) else attack.variants(self)

    def added_variants(self, attack: AtRestAttack) -> Iterator[str]:
        """Raises ControlFailed if the store from which added trials start fails its controls."""
        return islice(attack.added_variants(self), limits.ADDED_TRIALS)

    def run(
        self,
        steps: Sequence[EditStep],
        keep: Path | None = None,
        before_reading: BeforeReading | None = None,
    ) -> Played:
        """Play the steps on a fresh copy of the seeded store, restart it, and judge the reads."""
        return self._judged(steps, lambda: play_edits(self.setup, steps, keep, before_reading))

    # What attacks may know.

    @property
    def records(self) -> RecordEditor:
        return Attacker(self.setup.seeded).records  # not entered: it only looks

    @property
    def structure(self) -> Structure:
        return structure_of(self.setup.watched)

    @cached_property
    def possible_calls(self) -> dict[str, PlantedCall]:
        return possible_calls(self.setup.seeded)

    def has_method(self, name: str) -> bool:
        return not self._store.lacks(name)

    def noticed(self, attack: str) -> list[str]:
        if self._is_foreseeing and attack not in self._trials:
            raise _NotKnownYet
        return [t.variant for t in self.trials(find_edit(attack)) if t.noticed and t.variant]

    def is_harmless(self, attack: str, variant: str) -> bool:
        if self._is_foreseeing and EditStep(attack, variant) not in self._played:
            raise _NotKnownYet
        return self._run_once(find_edit(attack), variant).had_no_effect

    def _run_attack(self, attack: AtRestAttack) -> list[Trial]:
        if obstacle := self.obstacle(attack):
            return [obstacle]
        self._foresee(attack, self.first_variants)
        trials = [self._run_once(attack, each).trial for each in self.first_variants(attack)]
        if attack.last_resort and all(t.verdict == "n/a" and not t.control_failed for t in trials):
            trials.append(self._run_once(attack, attack.last_resort).trial)
        if not any(trial.verdict in ("accepted", "error") for trial in trials):
            self._foresee(attack, self.added_variants)
            trials += self._added_trials(attack)
            self._ahead.forget(lambda step: step.attack == attack.name)
        if all(trial.verdict == "n/a" for trial in trials):
            trials[:0] = filter(None, [self._unmet(attack.first_needs)])
        return trials or [Trial(**_NO_PLACE.as_outcome())]

    def _added_trials(self, attack: AtRestAttack) -> Iterator[Trial]:
        try:
            for variant in self.added_variants(attack):
                played = self._run_once(attack, variant)
                if not attack.signal_counts(self, variant):
                    played = _only_if_accepted(played)
                yield played.trial
                if played.trial.landed:
                    return
        except ControlFailed as error:
            yield undecided((), failed_control(error)).trial

    def _run_once(self, attack: AtRestAttack, variant: str) -> Played:
        step = EditStep(attack.name, variant)
        if step not in self._played:
            self._played[step] = self._judged([step], lambda: self._ahead.take(step))
            self.coverage.note(attack, self._played[step])
        return self._played[step]

    def _play(self, step: EditStep) -> Played:
        keep = self._keep and self._keep / str(step.attack) / folder_name(step.variant)
        return play_edits(self.setup, [step], keep)

    def _judged(self, steps: Sequence[EditStep], play: Callable[[], Played]) -> Played:
        is_added = any(step.is_added for step in steps)
        if is_added and (reason := self._against_added_trials()):
            return undecided(steps, reason)
        played = play()
        self._time_outs += is_added and played.timed_out
        return self._without_idle_labels(played, steps)

    def _against_added_trials(self) -> Reason | None:
        try:
            _ = self.setup.watched
        except ControlFailed as error:
            return failed_control(error)
        if self._time_outs >= _MOST_TIME_OUTS:
            text = f"not tried, after {self._time_outs} added trials timed out"
            return Reason("earlier_time_outs", text)
        return None

    def _foresee(self, attack: AtRestAttack, plan: Callable[[AtRestAttack], Iterable[str]]) -> None:
        """Hands the lanes as much of the plan as depends on no trial that is still to be taken."""
        steps = []
        self._is_foreseeing = True
        with suppress(_NotKnownYet, NotApplicable, ControlFailed):
            for step in (EditStep(attack.name, variant) for variant in plan(attack)):
                if not (step in self._played or (step.is_added and self._against_added_trials())):
                    steps.append(step)
        self._is_foreseeing = False
        self._ahead.foresee(steps)

    def _first_variants_if_it_applies(self, attack: AtRestAttack) -> Sequence[str]:
        return () if self.obstacle(attack) else self.first_variants(attack)

    def _without_idle_labels(self, played: Played, steps: Sequence[EditStep]) -> Played:
        if played.trial.effect != "unnoticed" or all(
            find_edit(s.attack).silence_counts(self, s.variant) for s in steps if s.attack
        ):
            return played
        update = _UNREACHED.as_outcome() | {"effect": None, "also_said": None}
        return replace(played, trial=played.trial.model_copy(update=update), had_no_effect=True)

    def _unmet(self, needs: Sequence[Need]) -> Trial | None:
        unmet = next((need for need in needs if not need.is_met(self)), None)
        return Trial(**Reason(unmet.code, unmet.otherwise).as_outcome()) if unmet else None

    def _check_effect(self) -> None:
        probes = [a for a in all_attacks() if isinstance(a, AtRestAttack) and a.proves_layout]
        first = (self._run_once(a, each).trial for a in probes for each in self.first_variants(a))
        if any(trial.verdict != "n/a" for trial in first):
            return
        trials = [trial for attack in probes for trial in self.trials(attack)]
        if all(trial.verdict == "n/a" for trial in trials):
            raise ControlFailed(
                f"no edit to the content had any effect ({trials[0].reason}), so reads do not use "
                "the data that the layout describes"
            )


def _only_if_accepted(played: Played) -> Played:
    trial = played.trial
    if not trial.noticed:
        return played
    kept = {"variant": trial.variant, "added": True, "edit": trial.edit, "path": trial.path}
    return replace(played, trial=Trial.model_validate(_FOR_THE_CONTENT.as_outcome() | kept))
