"""Runs a proof again, on the target as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from memsuite_core.commands.discovery.layouts import require_layout
from memsuite_core.commands.hunt.at_rest import replay_steps
from memsuite_core.commands.hunt.model import GENUINE_WRITE, Proof
from memsuite_core.commands.opening import open_target
from memsuite_core.families.at_rest.api import AtRestAttack, find_edit
from memsuite_core.families.at_rest.player import EditStep
from memsuite_core.families.at_rest.runner import AtRestRunner
from memsuite_core.families.catalogue import find_attack
from memsuite_core.families.front_door.mutations import MUTATIONS
from memsuite_core.families.front_door.planting import Attempt
from memsuite_core.families.front_door.runner import Planter
from memsuite_core.families.row import runners_for
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.results.model import Outcome
from memsuite_core.results.reasons import Reason
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError, suggest
from memsuite_core.util.files.document import Document
from memsuite_core.util.options import Options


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
    steps = _steps(document, proof)
    for name in proof.planting.mutations if proof.planting else ():
        if name not in MUTATIONS:
            message = f"there is no mutation '{name}'. {suggest(name, MUTATIONS)}"
            raise document.problem(["planting", "mutations"], message)
    with open_target(target, options) as store:
        if proof.planting:
            runners, _ = runners_for(store, [find_attack(proof.attack)], options)
            void = next((each for r in runners.values() for each in r.outcomes.values()), None)
            outcome = _void(void) if void else Planter(store).run(Attempt(**dict(proof.planting)))
            return Replayed(outcome, store.version)
        runners_for(store, [find_attack(step.attack) for step in steps if step.attack], options)
        require_layout(store, options)
        played = replay_steps(store, proof.seed, steps, partial(_require_variants, document, steps))
        if isinstance(played, Reason):
            return Replayed(_void(played), store.version)
        return Replayed(played.trial, store.version, played.had_no_effect)


def _void(reason: Reason) -> Outcome:
    return Outcome(**reason.as_outcome())


def _steps(document: Document, proof: Proof) -> list[EditStep]:
    steps = []
    for index, step in enumerate(proof.steps):
        if step.do == GENUINE_WRITE:
            steps.append(EditStep())
            continue
        try:
            attack = find_attack(step.do)
            if not isinstance(attack, AtRestAttack) or attack.composite:
                raise UsageError(f"'{step.do}' is not a single at-rest edit.")
        except UsageError as error:
            raise document.problem(["steps", index, "do"], str(error)) from None
        steps.append(EditStep(attack.name, step.variant))
    if steps and not any(step.attack for step in steps):
        raise document.problem(["steps"], "no step is an edit. Hunt again for a new proof.")
    return steps


def _require_variants(document: Document, steps: Sequence[EditStep], runner: AtRestRunner) -> None:
    """A variant that names a place is not checked: a mended store may no longer have it."""
    for index, step in enumerate(steps):
        if not step.attack or step.is_added:
            continue
        attack = find_edit(step.attack)
        known = [*attack.variants(runner), *attack.deeper_variants(runner), attack.last_resort]
        if step.variant not in known and not attack.names_places:
            hint = suggest(step.variant, filter(None, known))
            message = f"on this target it has no variant '{step.variant}'. {hint}"
            raise document.problem(["steps", index, "do"], message)
