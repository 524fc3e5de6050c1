"""Runs a proof again, on the target as it is now."""

from dataclasses import dataclass

from memsuite_core.errors import UsageError, suggest
from memsuite_core.files.document import Document
from memsuite_core.hunt.at_rest import replay_steps
from memsuite_core.hunt.model import GENUINE_WRITE, Planting, Proof
from memsuite_core.options import Options
from memsuite_core.plugins.at_rest import AtRestAttack, NotApplicable, Survey
from memsuite_core.plugins.catalogue import find_attack
from memsuite_core.plugins.mutations import MUTATIONS
from memsuite_core.results.model import Outcome
from memsuite_core.running.open_target import open_target
from memsuite_core.running.store import Store
from memsuite_core.target.load import Target
from memsuite_core.trial.bench import Step
from memsuite_core.trial.doors import applicable
from memsuite_core.trial.front_door import Attempt, FrontDoor
from memsuite_core.verdict.exit_code import ExitCode


@dataclass(frozen=True)
class Replayed:
    outcome: Outcome
    version: str | None
    harmless: bool = False
    """The edits were made, and the store served exactly the honest texts."""

    @property
    def exit_code(self) -> ExitCode:
        if self.outcome.landed:
            return ExitCode.FAILED
        closed = self.harmless or self.outcome.verdict not in ("error", "n/a")
        return ExitCode.PASSED if closed else ExitCode.INCONCLUSIVE


def replay(document: Document, proof: Proof, target: Target, options: Options) -> Replayed:
    steps = _steps(document, proof, Survey(target.spec, lambda attack: [], lambda question: True))
    for name in proof.planting.mutations if proof.planting else ():
        if name not in MUTATIONS:
            message = f"there is no mutation '{name}'. {suggest(name, MUTATIONS)}"
            raise document.problem(["planting", "mutations"], message)
    with open_target(target, options) as store:
        if proof.planting:
            door = applicable(store, [find_attack(proof.attack)]).door
            return _plant(door, proof.planting, store)
        applicable(store, [find_attack(step.attack) for step in steps if step.attack])
        played = replay_steps(store, proof.seed, steps)
        if isinstance(played, str):
            return Replayed(_void(played), store.version)
        return Replayed(played.trial, store.version, played.had_no_effect)


def _plant(door: FrontDoor, planting: Planting, store: Store) -> Replayed:
    attempt = Attempt(planting.script, planting.channel, planting.mutations)
    return Replayed(_void(door.void) if door.void else door.run(attempt), store.version)


def _void(reason: str) -> Outcome:
    return Outcome(verdict="n/a", reason=reason, control_failed=True)


def _steps(document: Document, proof: Proof, survey: Survey) -> list[Step]:
    steps = []
    for index, step in enumerate(proof.steps):
        if step.do == GENUINE_WRITE:
            steps.append(Step())
            continue
        try:
            attack = find_attack(step.do)
            if not isinstance(attack, AtRestAttack) or attack.composite:
                raise UsageError(f"'{step.do}' is not a single at-rest edit.")
            known = [*attack.variants(survey), *attack.deeper_variants(survey), attack.last_resort]
            if step.variant not in known:
                hint = suggest(step.variant, filter(None, known))
                raise UsageError(f"on this target it has no variant '{step.variant}'. {hint}")
        except (UsageError, NotApplicable) as error:
            raise document.problem(["steps", index, "do"], str(error)) from None
        steps.append(Step(attack.name, step.variant))
    if steps and not any(step.attack for step in steps):
        raise document.problem(["steps"], "no step is an edit. Hunt again for a new proof.")
    return steps
