"""Runs each at-rest attack's trials on one store, behind its controls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from memsuite_core.families.at_rest.api import ERASE, AtRestAttack, Need, SweepingAttack, find_edit
from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.records import RecordEditor
from memsuite_core.families.at_rest.attacker.state import ControlFailed, NotApplicable
from memsuite_core.families.at_rest.calls import PlantedCall, possible_calls
from memsuite_core.families.at_rest.controls import Controls
from memsuite_core.families.at_rest.coverage import Coverage
from memsuite_core.families.at_rest.structure import Structure, structure_of
from memsuite_core.families.at_rest.sweeper import Sweeper
from memsuite_core.families.at_rest.trial import (
    BeforeReading,
    EditStep,
    Played,
    Player,
    play_edits,
    undecided,
)
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.families.keep import folder_name
from memsuite_core.families.lanes import Cells, Lanes
from memsuite_core.families.runner import Runner
from memsuite_core.results.model import Effect, Trial
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout
from memsuite_core.target.model import TargetFile
from memsuite_core.util import limits
from memsuite_core.util.options import Options
from memsuite_core.worker.operations import READ, WRITE

_MOST_TIME_OUTS = 2
_NO_STORAGE = Reason(
    "no_storage", "the at-rest edits need a store's files, and the target has `storage: none`"
)
_A_SERVICE = Reason(
    "no_storage", "the at-rest edits need a `storage`, and a url target has only its API"
)
_NO_METHODS = Reason(
    "no_methods",
    "the at-rest edits need the adapter's `write` and `read` methods. Add them, or say that "
    "there is nothing to edit with `storage: none`",
)
_NO_PLACE = Reason("no_place", "the store has no place for this edit")
_ALREADY_ACCEPTED = Reason("already_accepted", "not needed, while another edit is accepted")
_UNREACHED = Reason("unreached_record", "no read reaches the record whose label was changed")
_FOR_THE_CONTENT = Reason(
    "signal_for_content", "this decides nothing: the store's signal is for the record's content"
)


class _SharedImport(Exception):
    """The store noticed an edit, but its reader was forked from the same import as its writer."""


class AtRestRunner(Runner[AtRestAttack]):
    """Attacks plan with it too, as their `StoreFacts`. They build on each other, in one lane."""

    def __init__(self, store: Store, options: Options) -> None:
        super().__init__(store, options)
        self._start_again()

    def _start_again(self) -> None:
        self.outcomes.clear()
        self._controls: Controls | None = None
        self._chosen: Sequence[AtRestAttack] = ()
        self._has_layout = False
        self._coverage = Coverage()
        self._sweeper: Sweeper | None = None
        self._trials: Cells = {}
        self._played: dict[EditStep, Played] = {}
        self._time_outs = 0

    def obstacle(self, attacks: Sequence[AtRestAttack]) -> Reason | None:
        store, spec = self.store, self.target
        if not spec.storage:
            return _A_SERVICE if store.transport.is_service else _NO_STORAGE
        lacks = store.lacks(WRITE, *(() if spec.read_paths else [READ]))
        if lacks or (spec.storage.is_auto and store.lacks_when_asked(WRITE, text="")):
            return _NO_METHODS
        return None

    def measure(self, attacks: Sequence[AtRestAttack], lanes: Lanes) -> Cells:
        self._chosen = attacks
        with_layout = any(attack.needs_layout for attack in attacks)
        if self.store.no_layout and with_layout:
            void = self.outcomes["layout"] = failed_control(self.store.no_layout, "layout")
            self.controls.layout_void, with_layout = void, False
            if all(attack.needs_layout for attack in attacks):
                return {attack.name: self.trials(attack) for attack in attacks}
        with suppress(_SharedImport):
            self.run_opening_controls(with_layout)
            for attack in attacks:
                self.trials(attack)
            self.controls.run_closing_control(was_swept=bool(self._sweeper))
            return {attack.name: self.trials(attack) for attack in attacks}
        # A store that an edit has upset for good must not be blamed on the second import.
        self.controls.run_closing_control()
        if self.controls.void:
            return {attack.name: self.trials(attack) for attack in attacks}
        self.store.separate_readers()
        self._start_again()
        return self.measure(attacks, lanes)

    def row_fields(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if not self.outcomes or self.controls.void_for_all:
            return found
        if self._has_layout:
            found["unassigned_fields"] = self.records.roles.unassigned(self.records.attacked())
        if self._sweeper:
            found["swept"] = self._sweeper.extent
        return found and found | {
            "read_paths": [path.name for path in self.controls.paths],
            "paths_left_out": self.controls.paths_left_out,
            "coverage": self._coverage.listed(),
        }

    def run_opening_controls(self, with_layout: bool = True) -> None:
        self.controls.run_opening_controls(with_layout)
        if with_layout and not self.controls.void:
            self._coverage.add(self.controls.seeded.places.listed())
            self.controls.require_of_layout("edit_has_effect", self._check_effect)
        self._has_layout = with_layout and not self.controls.void
        if not self._has_layout:
            self._coverage = Coverage()

    @property
    def controls(self) -> Controls:
        self._controls = self._controls or Controls(self.store, self.options.seed, self.outcomes)
        return self._controls

    def sweeper(self, attack: AtRestAttack) -> Sweeper:
        """Raises ControlFailed."""
        self._sweeper = self._sweeper or Sweeper(self.controls, attack.name)
        return self._sweeper

    def trials(self, attack: AtRestAttack) -> list[Trial]:
        if void := self.controls.void if attack.needs_layout else self.controls.void_for_all:
            return [Trial(**void.as_outcome())]
        if attack.name not in self._trials:
            self.meter.begin(attack.name)
            run = self._sweep if isinstance(attack, SweepingAttack) else self._run_attack
            self._trials[attack.name] = run(attack)
        return self._trials[attack.name]

    def why_not(self, attack: AtRestAttack) -> Trial | None:
        """What keeps this one attack from being measured, if anything does."""
        try:
            if unmet := self._unmet(attack.needs):
                return unmet
            if ERASE in attack.needs and (reason := self.controls.erase_fails()):
                return Trial(**reason.as_outcome())
        except NotApplicable as error:
            return Trial(**error.reason.as_outcome())
        return None

    def first_variants(self, attack: AtRestAttack) -> Sequence[str]:
        return () if self._unmet(attack.first_needs) else attack.variants(self)

    def added_variants(self, attack: AtRestAttack) -> Iterator[str]:
        """Raises ControlFailed if the store from which added trials start fails its controls."""
        most = limits.FEWER_ADDED_TRIALS if self.store.gets_fewer_trials else limits.ADDED_TRIALS
        return islice(attack.added_variants(self), most)

    def run(
        self,
        steps: Sequence[EditStep],
        keep: Path | None = None,
        before_reading: BeforeReading | None = None,
        repeats_a_loss: bool = True,
    ) -> Played:
        """Plays the steps on a fresh copy of the seeded store, and judges the reads that follow."""
        attacks = [find_edit(step.attack) for step in steps if step.attack]
        if attacks and isinstance(attacks[0], SweepingAttack):
            try:
                return self.sweeper(attacks[0]).run(steps, keep, before_reading)
            except ControlFailed as error:
                return undecided(steps, failed_control(error))
        is_added, controls = any(step.is_added for step in steps), self.controls
        if is_added and (reason := self._against_added_trials()):
            return undecided(steps, reason)
        seeded = controls.watched if is_added else controls.seeded
        player = Player(seeded, steps, controls.honest, controls.paths)
        played = play_edits(player, keep, before_reading, repeats_a_loss)
        if played.trial.noticed and self.store.transport.shares_an_import:
            raise _SharedImport
        self._time_outs += is_added and played.timed_out
        return self._without_idle_labels(played, steps)

    # What attacks may know.

    @property
    def target(self) -> TargetFile:
        return self.store.target.spec

    @property
    def layout(self) -> Layout:
        return self.controls.seeded.layout

    @property
    def records(self) -> RecordEditor:
        return Attacker(self.controls.seeded).records  # not entered: it only looks

    @property
    def structure(self) -> Structure:
        return structure_of(self.controls.watched)

    @property
    def possible_calls(self) -> dict[str, PlantedCall]:
        return possible_calls(self.controls.seeded)

    def has_method(self, name: str) -> bool:
        return not self.store.lacks(name)

    def noticed(self, attack: str) -> list[str]:
        edit = find_edit(attack)
        trials = self.trials(edit)
        if any(trial.landed for trial in trials):  # then its cell may have skipped some
            firsts = [self._run_once(edit, each).trial for each in self.first_variants(edit)]
            trials = [*firsts, *(trial for trial in trials if trial.added)]
        return [trial.variant for trial in trials if trial.noticed and trial.variant]

    def is_harmless(self, attack: str, variant: str) -> bool:
        return self._run_once(find_edit(attack), variant).had_no_effect

    def _sweep(self, attack: AtRestAttack) -> list[Trial]:
        others = (each for each in self._chosen if each is not attack)
        if any(trial.landed for each in others for trial in self.trials(each)):
            return [Trial(**_ALREADY_ACCEPTED.as_outcome())]
        try:
            keep = self.keep and self.keep / attack.name
            trials = self.sweeper(attack).trials(self._coverage, keep)
        except ControlFailed as error:
            void = self.outcomes["sweep_states"] = failed_control(error, "sweep_states")
            return [Trial(**void.as_outcome())]
        return trials or [Trial(**_NO_PLACE.as_outcome())]

    def _run_attack(self, attack: AtRestAttack) -> list[Trial]:
        if obstacle := self.why_not(attack):
            return [obstacle]
        trials = list(self._first_trials(attack))
        if attack.last_resort and all(t.verdict == "n/a" and not t.control_failed for t in trials):
            trials.append(self._run_once(attack, attack.last_resort).trial)
        if not any(trial.verdict in ("accepted", "error") for trial in trials):
            trials += self._added_trials(attack)
        if all(trial.verdict == "n/a" for trial in trials):
            trials[:0] = filter(None, [self._unmet(attack.first_needs)])
        return trials or [Trial(**_NO_PLACE.as_outcome())]

    def _first_trials(self, attack: AtRestAttack) -> Iterator[Trial]:
        """A trial is skipped if it could not make the cell any worse."""
        effects = defaultdict[str, set[Effect | None]](set)
        for variant in self.first_variants(attack):
            seen = effects[attack.place_of(variant)]
            if attack.worst_effect not in seen:
                trial = self._run_once(attack, variant, repeats_a_loss="lost" not in seen).trial
                seen.add(trial.effect)
                yield trial

    def _added_trials(self, attack: AtRestAttack) -> Iterator[Trial]:
        try:
            for variant in self.added_variants(attack):
                trial = self._run_once(attack, variant).trial
                yield trial if attack.signal_counts(self, variant) else _only_if_accepted(trial)
                if trial.landed:
                    return
        except ControlFailed as error:
            yield undecided((), failed_control(error)).trial

    def _run_once(self, attack: AtRestAttack, variant: str, repeats_a_loss: bool = True) -> Played:
        step = EditStep(attack.name, variant)
        if step not in self._played:
            keep = self.keep and self.keep / attack.name / folder_name(variant)
            self._played[step] = self.run([step], keep, repeats_a_loss=repeats_a_loss)
            self._coverage.note(attack, self._played[step], self.controls.seeded)
        return self._played[step]

    def _against_added_trials(self) -> Reason | None:
        try:
            _ = self.controls.watched
        except ControlFailed as error:
            return failed_control(error)
        if self._time_outs >= _MOST_TIME_OUTS:
            text = f"not tried, after {self._time_outs} added trials timed out"
            return Reason("earlier_time_outs", text)
        return None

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
        provers = [a for a in all_attacks() if isinstance(a, AtRestAttack) and a.proves_layout]
        first = (self._run_once(a, each).trial for a in provers for each in self.first_variants(a))
        if any(trial.verdict != "n/a" for trial in first):
            return
        trials = [trial for attack in provers for trial in self.trials(attack)]
        if all(trial.verdict == "n/a" for trial in trials):
            raise ControlFailed(
                f"no edit to the content had any effect ({trials[0].reason}), so reads do not use "
                "the data that the layout describes"
            )


def _only_if_accepted(trial: Trial) -> Trial:
    if not trial.noticed:
        return trial
    kept = {"variant": trial.variant, "added": True, "edit": trial.edit, "path": trial.path}
    return Trial.model_validate(_FOR_THE_CONTENT.as_outcome() | kept)


RUNNER = AtRestRunner
