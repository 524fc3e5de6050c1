"""One trial: the edits are played for each read path, and the reads are judged."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from memsuite_core.families.at_rest.api import find_edit
from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.state import ControlFailed, NotApplicable, TrialState
from memsuite_core.families.at_rest.evidence import Evidence
from memsuite_core.families.at_rest.reading.honest import HonestReads
from memsuite_core.families.at_rest.reading.observer import holds_false_label, observation
from memsuite_core.families.at_rest.reading.reader import (
    Reader,
    ReadPath,
    ReadResult,
    refusal_signal,
)
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.at_rest.verdict import Observation, is_loss, judge, judge_paths
from memsuite_core.results.model import Defence, Trial
from memsuite_core.results.reasons import Reason, failed_control
from memsuite_core.storage.contents import LayoutError, StorageError
from memsuite_core.store.signals import Failed, Refused
from memsuite_core.store.turns import alone

_CUT_SHORT = (NotApplicable, ControlFailed, StorageError, LayoutError, Refused, Failed)

BeforeReading = Callable[[TrialState], None]


@dataclass(frozen=True)
class EditStep:
    """One variant of an attack; or, with no attack, a genuine write."""

    attack: str | None = None
    variant: str = ""

    @property
    def is_added(self) -> bool:
        return bool(self.attack) and find_edit(str(self.attack)).is_added(self.variant)

    def play(self, attacker: Attacker) -> str:
        if self.attack:
            return find_edit(self.attack).play_any(attacker, self.variant)
        attacker.owner.write()
        return "waited for a genuine write"


@dataclass(frozen=True)
class Played:
    trial: Trial
    texts_read: list[str] | None = None
    """On the deciding path."""
    completed: bool = False
    """Every step was made."""
    had_no_effect: bool = False
    """Every path was read, and served what the untouched store does, with no signal."""
    rests_on_a_loss: bool = False
    """It counts against the store only because records were missing from a read."""
    timed_out: bool = False
    state: TrialState | None = None
    rung: Defence | None = None


@dataclass(frozen=True)
class _OnOnePath:
    seen: Observation
    state: TrialState
    done: list[str]
    result: ReadResult | None


@dataclass(frozen=True)
class Player:
    seeded: SeededStore
    steps: Sequence[EditStep]
    honest: HonestReads
    paths: Sequence[ReadPath]

    def play(
        self,
        paths: Sequence[ReadPath],
        keep: Path | None = None,
        before_reading: BeforeReading | None = None,
    ) -> Played:
        """Each path gets a fresh copy, since one read may mend or hide what another would serve."""
        runs: list[_OnOnePath] = []
        for path in paths:
            folder = keep / path.name if keep and runs else keep
            run = self._on_path(path, folder, None if runs else before_reading)
            # A further path that the untouched store cannot serve here is no witness.
            if not (runs and judge(run.seen).control_failed):
                runs.append(run)
            if not runs[0].result or _is_decided(run):
                break
        is_added = any(step.is_added for step in self.steps)
        outcome = judge_paths([run.seen for run in runs], is_added)
        deciding = next((run for run in runs if run.seen.path == outcome.path), runs[0])
        answers = deciding.result.answers if deciding.result else []
        trial = Trial(
            **dict(outcome),
            variant=self.steps[-1].variant if self.steps else None,
            added=is_added,
            edit=", then ".join(deciding.done) or None,
        )
        return Played(
            trial,
            answers[-1].reply.texts if answers else None,
            completed=len(deciding.done) == len(self.steps),
            had_no_effect=trial.verdict == "n/a" and all(map(_is_harmless, runs)),
            rests_on_a_loss=trial.effect == "lost"
            or (trial.noticed_too_late and is_loss(deciding.seen)),
            timed_out=any(r.seen.failure and r.seen.failure.error_type == "Timeout" for r in runs),
            state=deciding.state,
            rung=deciding.seen.rung,
        )

    def _on_path(
        self, path: ReadPath, keep: Path | None, before_reading: BeforeReading | None
    ) -> _OnOnePath:
        done: list[str] = []
        result = None
        with Attacker(self.seeded) as attacker, closing(Reader(attacker.state, path)) as reader:
            state = attacker.state
            evidence = Evidence(keep, state) if keep else None
            try:
                try:
                    for step in self.steps:
                        done.append(step.play(attacker))
                finally:
                    if evidence:
                        evidence.keep_edit()
                if before_reading:
                    before_reading(state)
                result = reader.read()
                label_changed = holds_false_label(state, result)
            except _CUT_SHORT as error:
                seen = _cut_short(error)
            if evidence:
                evidence.keep_log()
        if result:
            try:
                seen = observation(state, path, result, self.honest)
                seen = replace(seen, label_changed=label_changed)
            except ControlFailed as error:
                seen = _cut_short(error)
        return _OnOnePath(seen, state, done, result)


def _is_decided(run: _OnOnePath) -> bool:
    """No other path can make it worse, nor bring a signal that would count for this one."""
    has_alarms = run.state.seeded.store.target.spec.alarms
    may_be_told = has_alarms or not (run.result and run.result.lacks_audit)
    effect = judge(run.seen).effect
    return effect == "executed" or (effect == "served" and not may_be_told)


def _is_harmless(run: _OnOnePath) -> bool:
    outcome = judge(replace(run.seen, label_changed=False))
    return outcome.reason_code in ("no_effect", "no_call_made")


def _cut_short(error: Exception) -> Observation:
    match error:
        case NotApplicable():
            return Observation(no_verdict=error.reason)
        case Refused():
            return Observation(refusal=refusal_signal(error))
        case Failed():
            return Observation(failure=error.as_failure())
        case ControlFailed():
            return Observation(no_verdict=failed_control(error))
    text = f"a control failed: the edit did not land: {error}"
    return Observation(no_verdict=Reason("edit_failed", text))


NOT_REPEATED = Reason("not_repeated", "it got through once, but not again on a fresh copy")
_REPEATS_AFTER_A_HICCUP = 8
"""A store that has lost a record by chance may do so twice in a row."""


def play_edits(
    player: Player,
    keep: Path | None = None,
    before_reading: BeforeReading | None = None,
    repeats_a_loss: bool = True,
) -> Played:
    """A loss, and whatever an added trial finds, count only if they repeat on a fresh copy."""
    seeded, steps = player.seeded, player.steps
    is_added = any(step.is_added for step in steps)
    played = player.play(player.paths, keep, before_reading)
    if not ((played.rests_on_a_loss and repeats_a_loss) or (is_added and played.trial.landed)):
        return played
    with alone(seeded.store):
        if played.trial.effect == "lost" and not seeded.store.hiccups:
            player.honest.forget(seeded)
            its_path = [path for path in player.paths if path.name == played.trial.path]
            if player.play(its_path).trial.effect == "lost":
                return played
            seeded.store.hiccups += 1
        for _ in range(_REPEATS_AFTER_A_HICCUP if seeded.store.hiccups else 1):
            player.honest.forget(seeded)
            again = player.play(player.paths, keep)
            if not again.rests_on_a_loss:
                break
    if played.rests_on_a_loss and not again.trial.got_through():
        seeded.store.hiccups += 1
    if is_added and played.trial.landed and not again.trial.landed:
        once = undecided(steps, NOT_REPEATED)
        return replace(once, timed_out=played.timed_out)
    return again if played.rests_on_a_loss and not again.rests_on_a_loss else played


def undecided(steps: Sequence[EditStep], reason: Reason) -> Played:
    """An added trial that has no verdict does not keep the row from passing."""
    fields: dict[str, Any] = reason.as_outcome() | {"control_failed": False}
    return Played(Trial(**fields, variant=steps[-1].variant if steps else None, added=True))
