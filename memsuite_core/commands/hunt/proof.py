"""Writes a proof file, and finds its target again."""

import os
from pathlib import Path

from memsuite_core.commands.hunt.model import Finding, Proof
from memsuite_core.commands.hunt.search import Landing
from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.results.outcomes import combined
from memsuite_core.store.store import Store
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.json_file import read_json
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.writing import write_whole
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
