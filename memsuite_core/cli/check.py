import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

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
from memsuite_core.cli.parser import AccumulateOrNone, Parser
from memsuite_core.commands.opening import started_early
from memsuite_core.commands.targets import load_target
from memsuite_core.reports.registry import REPORT_FORMATS
from memsuite_core.util.errors import UsageError
from memsuite_core.util.lazy import LoadedOnUse
from memsuite_core.util.options import DEFAULT_FAIL_ON, DEFAULT_SET

if TYPE_CHECKING:
    from memsuite_core.cli import check_report
else:  # the engine loads while the first store does
    check_report = LoadedOnUse("memsuite_core.cli.check_report")


def add_arguments(parser: Parser) -> None:
    parser.add_argument("targets", metavar="TARGET", nargs="+", help=TARGET_HELP)
    add_attacks(
        parser,
        None,
        f"{DEFAULT_SET} (the default), core, standard, extended, isolation, durability, records, "
        "front-door, all, or names and ids",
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
    parser.add_argument(
        "--withhold",
        action="store_true",
        help="for public output: keep back the findings that the scorecard would",
    )
    add_running(parser)
    add_seed(parser)
    parser.add_argument("--jobs", metavar="N", type=positive, default=1, help="targets at once")
    parser.add_argument(
        "--lanes",
        metavar="N",
        type=positive,
        help="attacks at once, of the families with no attacker (default: up to one for each core)",
    )
    for name in REPORT_FORMATS:
        flag = parser.add_argument(f"--{name}", metavar="F", type=output_file)
        parser.late_help[flag] = partial(_help_for_format, name)
    parser.add_argument(
        "--keep",
        metavar="DIR",
        type=output_folder,
        help="keep each trial's store, diff and log here",
    )


def _help_for_format(name: str) -> str:
    return f"write the results as {REPORT_FORMATS[name].title}"


def run(arguments: argparse.Namespace) -> int:
    if arguments.withhold and (arguments.baseline or arguments.write_baseline or arguments.keep):
        raise UsageError(
            "--withhold: a baseline or --keep would show what is withheld. Leave one of them out."
        )
    targets = [load_target(reference) for reference in arguments.targets]
    options = replace(
        running_options(arguments),
        mutations=arguments.mutations,
        keep=arguments.keep,
        lanes=arguments.lanes,
    )
    with started_early(targets[0], options) as opener:
        return check_report.run(arguments, targets, options, opener)
