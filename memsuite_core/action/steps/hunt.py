"""The last step of a hunt. The proof files are made anew from the validated results."""

import os
from collections.abc import Sequence
from pathlib import Path

from memsuite_core.action.inputs import PROOFS_FOLDER, RESULTS_FILE, Inputs
from memsuite_core.action.report import Report, verdict_outputs
from memsuite_core.action.steps.untrusted import read_model
from memsuite_core.commands.hunt.hunt import exit_code
from memsuite_core.commands.hunt.model import Finding, HuntResults, Proof
from memsuite_core.commands.hunt.report import annotations, summary
from memsuite_core.reports.formats.summary import within_limit
from memsuite_core.results.outcomes import worst


def report(inputs: Inputs, out: Path, unwritten: Sequence[str]) -> Report:
    results = read_model(out / RESULTS_FILE, HuntResults).with_unwritten(unwritten)
    proofs = {f.proof.file_name: _moved(f.proof) for f in results.findings}
    findings = [Finding(proof=each, file=f"{PROOFS_FOLDER}/{n}") for n, each in proofs.items()]
    results = results.model_copy(update={"findings": tuple(findings)})
    outcomes = [proof.outcome for proof in proofs.values()]
    without_landing = "n/a" if results.doubts else "none"
    return Report(
        exit_code=int(exit_code(results)),
        summary=within_limit(summary(results)),
        annotations=annotations(results),
        outputs=verdict_outputs(
            worst(outcomes).verdict if outcomes else without_landing,
            [outcome.verdict for outcome in outcomes],
        ),
        files={"results": results.file_text()},
        proofs={name: proof.file_text() for name, proof in proofs.items()},
    )


def _moved(proof: Proof) -> Proof:
    """Makes the proof's paths relative, so that it works from the top of any clone."""
    places = [
        os.path.relpath(file, PROOFS_FOLDER) for file in proof.target_files if file[:1] == "/"
    ]
    return proof.model_copy(update={"target_files": tuple(places)})
