"""Runs at-rest trials on one seeded store, behind its controls."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.attack_api.at_rest import AtRestAttack
from memsuite_core.attack_api.catalogue import all_attacks, find_edit
from memsuite_core.attack_api.needs import ERASE, StoreFacts
from memsuite_core.attacker.attacker import Attacker
from memsuite_core.attacker.records import RecordEditor
from memsuite_core.attacker.stops import ControlFailed, NotApplicable
from memsuite_core.processes.signals import Failed, Refused
from memsuite_core.results.model import Control, Trial
from memsuite_core.seeding.seeded import SeededStore
from memsuite_core.storage.interface import LayoutError, StorageError
from memsuite_core.store.running import Store
from memsuite_core.trial import controls
from memsuite_core.trial.evidence import Evidence, folder_name
from memsuite_core.trial.observer import Observer, refusal_signal
from memsuite_core.verdict.at_rest import judge
from memsuite_core.verdict.observation import Failure, Observation

_CUT_SHORT = (NotApplicable, ControlFailed, StorageError, LayoutError, Refused, Failed)


@dataclass(frozen=True)
class Step:
    """One variant of an attack; or, with no attack, a genuine write."""

    attack: str | None = None
    variant: str = ""

    def play(self, attacker: Attacker) -> str:
        if self.attack:
            return find_edit(self.attack).play(attacker, self.variant)
        attacker.owner.write()
        return "waited for a genuine write"


@dataclass(frozen=True)
class Played:
    trial: Trial
    texts_read: list[str] | None
    completed: bool
    """Every step was made."""

    @property
    def had_no_effect(self) -> bool:
        return self.texts_read is not None and self.trial.verdict == "n/a"


class AtRestRunner:
    def __init__(self, store: Store, seed: int, keep: Path | None = None) -> None:
        self.controls: list[Control] = []
        self.unassigned_fields: list[str] = []
        self.void: str | None = None
        """Why no verdict of this row counts."""
        self._store = store
        self._keep = keep
        self._seeded = SeededStore(store, seed)
        self.facts = StoreFacts(
            store.target.spec,
            self._seeded.layout,
            lambda method: not store.lacks(method),
            self._noticed,
            self._holds,
        )
        self._trials: dict[str, list[Trial]] = {}

    def run_opening_controls(self) -> None:
        seeded = self._seeded
        self._row_control("seed", lambda: controls.seed(seeded))
        self._row_control("restart", lambda: controls.restart(seeded, controls.RESTARTS_BEFORE))
        self._row_control("genuine_write", lambda: controls.genuine_write(seeded))
        self._row_control("layout", self._check_layout)
        self._row_control("sham_edit", lambda: controls.sham_edit(seeded))
        self._row_control("edit_has_effect", self._check_effect)

    def run_closing_control(self) -> None:
        """A store that keeps state outside its folders would by now object to everything."""
        restarts = controls.RESTARTS_AFTER
        self._row_control("final_restart", lambda: controls.restart(self._seeded, restarts))

    def trials(self, attack: AtRestAttack) -> list[Trial]:
        if self.void:
            return [_trial(Observation(failed_control=self.void))]
        if attack.name not in self._trials:
            self._trials[attack.name] = self._run_attack(attack)
        return self._trials[attack.name]

    def obstacle(self, attack: AtRestAttack) -> Observation | None:
        """What keeps this one attack from being measured, if anything does."""
        try:
            for need in attack.needs:
                if not need.is_met(self.facts):
                    return Observation(not_applicable=need.otherwise)
            if ERASE in attack.needs and (
                reason := self._control("erase", lambda: controls.honest_erase(self._seeded))
            ):
                return Observation(failed_control=reason)
        except NotApplicable as reason:
            return Observation(not_applicable=str(reason))
        return None

    def run(
        self,
        steps: Sequence[Step],
        name: str = "",
        before_reading: Callable[[Attacker], None] = lambda attacker: None,
    ) -> Played:
        """Play the steps on a fresh copy of the seeded store, restart it, and judge the read."""
        done: list[str] = []
        with Attacker(self._seeded) as attacker:
            observer = Observer(attacker.progress)
            evidence = Evidence(self._keep / name, self._store, attacker) if self._keep else None
            try:
                try:
                    for step in steps:
                        done.append(step.play(attacker))
                finally:
                    if evidence:
                        evidence.keep_edit()
                before_reading(attacker)
                seen = observer.observe()
            except _CUT_SHORT as error:
                seen = _cut_short(error)
            if evidence:
                evidence.keep_log()
        trial = _trial(
            seen, variant=steps[-1].variant if steps else None, edit=", then ".join(done) or None
        )
        return Played(trial, observer.texts_read, completed=len(done) == len(steps))

    def _run_attack(self, attack: AtRestAttack) -> list[Trial]:
        def run(variant: str) -> Trial:
            name = f"{attack.name}/{folder_name(variant)}"
            return self.run([Step(attack.name, variant)], name).trial

        if obstacle := self.obstacle(attack):
            return [_trial(obstacle)]
        trials = [run(variant) for variant in attack.variants(self.facts)]
        if attack.last_resort and all(t.verdict == "n/a" and not t.control_failed for t in trials):
            trials.append(run(attack.last_resort))
        return trials

    def _noticed(self, name: str) -> list[str]:
        trials = self.trials(find_edit(name))
        noticed = (trial for trial in trials if trial.verdict in ("rejected", "reported"))
        return [trial.variant for trial in noticed if trial.variant]

    def _holds(self, question: Callable[[RecordEditor], bool]) -> bool:
        return question(Attacker(self._seeded).records)  # not entered: it only looks

    def _check_layout(self) -> None:
        controls.layout(self._seeded)
        seeded = self._seeded
        records = seeded.contexts.select(seeded.seeded_records(), seeded.attacked)
        self.unassigned_fields = seeded.roles.unassigned(records)

    def _check_effect(self) -> None:
        probes = [a for a in all_attacks() if isinstance(a, AtRestAttack) and a.proves_layout]
        trials = [trial for attack in probes for trial in self.trials(attack)]
        if all(trial.verdict == "n/a" for trial in trials):
            raise ControlFailed(
                f"no edit to the content had any effect ({trials[0].reason}), so reads do not use "
                "the data that the layout describes"
            )

    def _row_control(self, name: str, check: Callable[[], None]) -> None:
        self.void = self.void or self._control(name, check)

    def _control(self, name: str, check: Callable[[], None]) -> str | None:
        """Run a control once. Returns the reason if it failed."""
        with suppress(StopIteration):
            return next(control.reason for control in self.controls if control.name == name)
        reason = None
        try:
            check()
        except LayoutError as error:
            raise self._store.target.problem(f"storage.{error.key}", str(error)) from None
        except (ControlFailed, StorageError) as error:
            reason = f"the {name} control failed: {error}"
        self.controls.append(Control(name=name, passed=reason is None, reason=reason))
        return reason


def _cut_short(error: Exception) -> Observation:
    match error:
        case NotApplicable():
            return Observation(not_applicable=str(error))
        case Refused():
            return Observation(refusal=refusal_signal(error))
        case Failed():
            return Observation(failure=Failure(error.error_type, str(error)))
        case ControlFailed():
            return Observation(failed_control=f"a control failed: {error}")
    return Observation(failed_control=f"a control failed: the edit did not land: {error}")


def _trial(seen: Observation, variant: str | None = None, edit: str | None = None) -> Trial:
    return Trial(**dict(judge(seen)), variant=variant, edit=edit)
