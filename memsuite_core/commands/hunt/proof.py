"""Writes a proof file, and plays it again on the target as it is now."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from memsuite_core.commands.discovery.layouts import require_layout
from memsuite_core.commands.hunt.at_rest import replay_steps
from memsuite_core.commands.hunt.model import GENUINE_WRITE, Finding, Proof
from memsuite_core.commands.hunt.search import Landing
from memsuite_core.commands.opening import open_target
from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.families.at_rest.api import AtRestAttack, find_edit
from memsuite_core.families.at_rest.runner import AtRestRunner
from memsuite_core.families.at_rest.trial import EditStep
from memsuite_core.families.catalogue import find_attack
from memsuite_core.families.front_door.mutations import MUTATIONS
from memsuite_core.families.front_door.planting import Attempt
from memsuite_core.families.front_door.runner import Planter
from memsuite_core.families.row import runners_for
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.results.model import Outcome
from memsuite_core.results.outcomes import combined
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError, suggest
from memsuite_core.util.files.document import Document
from memsuite_core.util.files.json_file import read_json
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.writing import write_whole
from memsuite_core.util.options import Options
from memsuite_core.util.words import quote

_MOST_TEXTS_KEPT = 20


def write_proof(
    landing: Landing, store: Store, seed: int, folder: Path, outputs: Outputs
) -> Finding:
    target = store.target
    places: tuple[str, ...] = ()
    if target.reference not in bundled_names():
        places = (os.path.relpath(target.file, folder.resolve()), str(target.file))
    proof = Proof.model_validate(
        {
            "target": target.spec.name,
            "target_files": places,
            "package": target.spec.package,
            "version": store.version or target.spec.version,
            "attack": landing.attack.name,
            "attack_version": landing.attack.version,
            "seed": seed,
            "steps": landing.steps,
            "planting": landing.planting,
            "story": landing.story,
            "outcome": combined([landing.trial]),
            "served": [quote(text) for text in landing.served[:_MOST_TEXTS_KEPT]],
        }
    )
    file = folder / proof.file_name
    with outputs.one():
        _require_no_other_file(file)
        write_whole(file, proof.file_text())
        return Finding(proof=proof, file=str(file))
    return Finding(proof=proof, file=None)


def _require_no_other_file(file: Path) -> None:
    """The user did not choose this name, so only an earlier proof is replaced."""
    try:
        if file.is_file():
            read_json(file).validate(Proof)
    except UsageError:
        raise UsageError(
            f"{file}: this is not a proof, so it was not replaced. Move it, or name another "
            "folder with --proofs."
        ) from None


def target_of(proof: Proof, proof_file: Path) -> Target:
    if not proof.target_files and proof.target in bundled_names():
        return load_target(proof.target)
    for place in proof.target_files:
        file = proof_file.resolve().parent / place
        # A moved proof may lie beside some other store's target file.
        if file.is_file() and (target := load_target(file)).spec.name == proof.target:
            return target
    raise UsageError(
        f"{proof_file}: target_files: the target '{proof.target}' is no longer there. "
        "Name it with --target."
    )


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
        store.separate_readers()  # a proof that no longer lands is a pass
        if proof.planting:
            runners, _ = runners_for(store, [find_attack(proof.attack)], options)
            void = next((each for r in runners.values() for each in r.outcomes.values()), None)
            outcome = _void(void) if void else Planter(store).run(Attempt(**dict(proof.planting)))
            return Replayed(outcome, store.version)
        attacks = [find_attack(step.attack) for step in steps if step.attack]
        runners_for(store, attacks, options)
        if any(attack.needs_layout for attack in attacks):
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
    if len({find_edit(step.attack).needs_layout for step in steps if step.attack}) > 1:
        message = "the sweep's edits start from a store of their own. Hunt again for a new proof."
        raise document.problem(["steps"], message)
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
