import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from memsuite_core.attack_api.catalogue import DEFAULT_SET
from memsuite_core.checking import check_targets
from memsuite_core.cli import console
from memsuite_core.cli.arguments import (
    TARGET_HELP,
    add_attacks,
    add_running,
    add_seed,
    comma_list,
    output_file,
    output_folder,
    positive,
    running_options,
)
from memsuite_core.cli.repeats import AccumulateOrNone
from memsuite_core.errors import UsageError
from memsuite_core.files.atomic import write_whole
from memsuite_core.reports import terminal
from memsuite_core.reports.registry import REPORT_FORMATS
from memsuite_core.target.target import Target
from memsuite_core.target_loader import load_target
from memsuite_core.verdict.exit_code import DEFAULT_FAIL_ON


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", metavar="TARGET", nargs="+", help=TARGET_HELP)
    add_attacks(
        parser,
        DEFAULT_SET,
        "core, standard (the default), extended, front-door, isolation, all, or names and ids",
    )
    parser.add_argument(
        "--fail-on",
        metavar="LIST",
        type=comma_list,
        action=AccumulateOrNone,
        default=DEFAULT_FAIL_ON,
        help="any of accepted, audit_only, surfaced, broken, preventable and reported "
        "(default: the first four), or none",
    )
    parser.add_argument(
        "--baseline", metavar="F", type=Path, help="fail only on a change from these known gaps"
    )
    parser.add_argument(
        "--write-baseline", metavar="F", type=output_file, help="record today's gaps as known"
    )
    parser.add_argument(
        "--mutations", action="store_true", help="also disguise each front-door text in five ways"
    )
    add_running(parser)
    add_seed(parser)
    parser.add_argument("--jobs", metavar="N", type=positive, default=1, help="targets at once")
    for name, form in REPORT_FORMATS.items():
        parser.add_argument(
            f"--{name}",
            metavar="F",
            type=output_file,
            help=f"write the results as {form.title}",
        )
    parser.add_argument(
        "--keep",
        metavar="DIR",
        type=output_folder,
        help="keep each trial's store, diff and log here",
    )


def run(arguments: argparse.Namespace) -> int:
    targets = [load_target(reference) for reference in arguments.targets]
    _require_separate_files(arguments, targets)
    checked = check_targets(
        targets,
        replace(running_options(arguments), mutations=arguments.mutations, keep=arguments.keep),
        attacks=arguments.attacks,
        fail_on=arguments.fail_on,
        baseline=arguments.baseline,
        new_baseline=arguments.write_baseline,
        at_once=arguments.jobs,
    )
    results = checked.results

    # The files come first: a closed pipe must not cost them.
    for name, form in REPORT_FORMATS.items():
        if path := getattr(arguments, name):
            write_whole(path, form.file_text(results))
    for each in results.unmeasured:
        console.say(f"{each.target} was not measured: {each.reason}")
    if arguments.write_baseline:
        console.say(f"{arguments.write_baseline} now lists today's gaps.")
    print(terminal.render(results, console.wants_colour()), end="")
    return checked.exit_code


def _require_separate_files(arguments: argparse.Namespace, targets: Sequence[Target]) -> None:
    taken = {file.resolve(): "a target file" for target in targets for file in target.files}
    for name in ("baseline", "write_baseline", "consent"):
        if path := getattr(arguments, name):
            flag = f"--{name.replace('_', '-')}"
            if taken.get(path.resolve()) == "a target file":
                raise UsageError(f"{flag}: {path} is a target file. Name another file.")
            taken[path.resolve()] = f"the file of {flag}"
    for name in REPORT_FORMATS:
        path = getattr(arguments, name)
        if path and (path.is_file() or not path.exists()):
            if use := taken.get(path.resolve()):
                raise UsageError(f"--{name}: {path} is also {use}. Name another file.")
            taken[path.resolve()] = f"the file of --{name}"
