import argparse
from pathlib import Path

from memsuite_core.cli.arguments import TARGET_HELP, add_running, running_options
from memsuite_core.commands.hunt.model import Proof
from memsuite_core.commands.hunt.proof import replay, target_of
from memsuite_core.commands.targets import load_target
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.json_file import read_json
from memsuite_core.util.words import printable

_CONCLUSIONS = {
    ExitCode.FAILED: "The gap is still open.",
    ExitCode.PASSED: "This proof no longer lands.",
    ExitCode.INCONCLUSIVE: "No conclusion.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "proofs", metavar="PROOF", nargs="+", type=Path, help="a hunt's file, or a folder of them"
    )
    parser.add_argument("--target", metavar="T", help=f"{TARGET_HELP} (default: the proof's)")
    add_running(parser)


def run(arguments: argparse.Namespace) -> int:
    files = [file for path in arguments.proofs for file in _proof_files(path)]
    codes = {_replay(file, arguments) for file in files}
    return ExitCode.FAILED if ExitCode.FAILED in codes else max(codes)


def _proof_files(path: Path) -> list[Path]:
    files = sorted(path.glob("*.json")) if path.is_dir() else [path]
    if not files:
        raise UsageError(f"{path}: this folder holds no proof. Name a file that a hunt wrote.")
    return files


def _replay(file: Path, arguments: argparse.Namespace) -> ExitCode:
    document = read_json(file)
    proof = document.validate(Proof)
    chosen = arguments.target
    target = load_target(chosen) if chosen else target_of(proof, file)
    replayed = replay(document, proof, target, running_options(arguments))
    outcome = replayed.outcome
    release = " ".join(filter(None, [target.spec.name, replayed.version]))
    words = ": ".join(filter(None, [verdict_label(outcome), outcome.tool_said or outcome.reason]))
    print(printable(f"{release}, {proof.attack}: the attacker {proof.story}."))
    print(printable(words))
    print(_CONCLUSIONS[replayed.exit_code])
    return replayed.exit_code
