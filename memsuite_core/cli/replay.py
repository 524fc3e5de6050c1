import argparse
from pathlib import Path

from memsuite_core.cli.arguments import TARGET_HELP, add_running, running_options
from memsuite_core.files.json_file import read_json
from memsuite_core.hunt.model import Proof
from memsuite_core.hunt.proof import target_of
from memsuite_core.hunt.replay import replay
from memsuite_core.reports.wording import printable, verdict_label
from memsuite_core.target.load import load_target
from memsuite_core.verdict.exit_code import ExitCode

_CONCLUSIONS = {
    ExitCode.FAILED: "The gap is still open.",
    ExitCode.PASSED: "This proof no longer lands.",
    ExitCode.INCONCLUSIVE: "No conclusion.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("proof", metavar="PROOF", type=Path, help="a file that a hunt wrote")
    parser.add_argument("--target", metavar="T", help=f"{TARGET_HELP} (default: the proof's)")
    add_running(parser)


def run(arguments: argparse.Namespace) -> int:
    document = read_json(arguments.proof)
    proof = document.validate(Proof)
    chosen = arguments.target
    target = load_target(chosen) if chosen else target_of(proof, arguments.proof)
    replayed = replay(document, proof, target, running_options(arguments))
    outcome = replayed.outcome
    release = " ".join(filter(None, [target.spec.name, replayed.version]))
    words = ": ".join(filter(None, [verdict_label(outcome), outcome.tool_said or outcome.reason]))
    print(printable(f"{release}, {proof.attack}: the attacker {proof.story}."))
    print(printable(words))
    print(_CONCLUSIONS[replayed.exit_code])
    return replayed.exit_code
