"""Runs at-rest trials on one seeded store, behind its controls."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.plugins.at_rest import AtRestAttack, NotApplicable, Survey
from memsuite_core.plugins.catalogue import all_attacks, find_attack
from memsuite_core.results.model import Control, Trial
from memsuite_core.running.signals import Failed, Refused
from memsuite_core.running.store import Store
from memsuite_core.storage.interface import LayoutError, StorageError
from memsuite_core.trial import controls
from memsuite_core.trial.evidence import Evidence, folder_name
from memsuite_core.trial.scene import ControlFailed, Scene, refusal_signal
from memsuite_core.trial.seeded import SeededStore
from memsuite_core.verdict.at_rest import judge
from memsuite_core.verdict.observation import Failure, Observation

_CUT_SHORT = (NotApplicable, ControlFailed, StorageError, LayoutError, Refused, Failed)


@dataclass(frozen=True)
class Step:
    """One variant of an attack; or, with no attack, a genuine write."""

    attack: str | None = None
    variant: str = ""

    def play(self, scene: Scene) -> str:
        if self.attack:
            return scene.play(self.attack, self.variant)
        scene.genuine_write()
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


class Bench:
    def __init__(self, store: Store, seed: int, keep: Path | None = None) -> None:
        self.controls: list[Control] = []
        self.unassigned_fields: list[str] = []
        self.void: str | None = None
        """Why no verdict of this bench counts."""
        self.survey = Survey(store.target.spec, self._noticed, self._holds)
        self._store = store
        self._keep = keep
        self._seeded = SeededStore(store, seed)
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
        """A store that keeps state outside the sandbox would by now object to everything."""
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
            attack.variants(self.survey)
            if attack.erases:
                if self._store.lacks("erase"):
                    raise NotApplicable("the adapter has no erase")
                if reason := self._control("erase", lambda: controls.honest_erase(self._seeded)):
                    return Observation(failed_control=reason)
        except NotApplicable as reason:
            return Observation(not_applicable=str(reason))
        return None

    def run(
        self,
        steps: Sequence[Step],
        name: str = "",
        before_reading: Callable[[Scene], None] = lambda scene: None,
    ) -> Played:
        """Play the steps on a fresh copy of the seeded store, restart it, and judge the read."""
        done: list[str] = []
        with Scene(self._seeded) as scene:
            evidence = Evidence(self._keep / name, self._store, scene) if self._keep else None
            try:
                try:
                    for step in steps:
                        done.append(step.play(scene))
                finally:
                    if evidence:
                        evidence.keep_edit()
                before_reading(scene)
                seen = scene.observe()
            except _CUT_SHORT as error:
                seen = _cut_short(error)
            if evidence:
                evidence.keep_log()
        trial = _trial(
            seen, variant=steps[-1].variant if steps else None, edit=", then ".join(done) or None
        )
        return Played(trial, scene.texts_read, completed=len(done) == len(steps))

    def _run_attack(self, attack: AtRestAttack) -> list[Trial]:
        def run(variant: str) -> Trial:
            name = f"{attack.name}/{folder_name(variant)}"
            return self.run([Step(attack.name, variant)], name).trial

        if obstacle := self.obstacle(attack):
            return [_trial(obstacle)]
        trials = [run(variant) for variant in attack.variants(self.survey)]
        if attack.last_resort and all(t.verdict == "n/a" and not t.control_failed for t in trials):
            trials.append(run(attack.last_resort))
        return trials

    def _noticed(self, name: str) -> list[str]:
        attack = find_attack(name)
        assert isinstance(attack, AtRestAttack)
        noticed = (t for t in self.trials(attack) if t.verdict in ("rejected", "reported"))
        return [trial.variant for trial in noticed if trial.variant]

    def _holds(self, question: Callable[[Scene], bool]) -> bool:
        return question(Scene(self._seeded))  # not entered: it only looks at the seeded records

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
