import argparse
from dataclasses import replace
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.cli.arguments import (
    TARGET_HELP,
    add_running,
    add_seed,
    comma_list,
    output_file,
    positive,
    running_options,
)
from memsuite_core.files.atomic import write_whole
from memsuite_core.measure import measure, require_rows
from memsuite_core.plugins.catalogue import DEFAULT_SET
from memsuite_core.reports import summary, terminal
from memsuite_core.results.file import write_results
from memsuite_core.target.load import load_target
from memsuite_core.verdict.exit_code import DEFAULT_FAIL_ON, exit_code, parse_fail_on


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", metavar="TARGET", nargs="+", help=TARGET_HELP)
    parser.add_argument(
        "--attacks",
        metavar="LIST",
        type=comma_list,
        default=[DEFAULT_SET],
        help="core, standard (the default), front-door, all, or names and ids",
    )
    parser.add_argument(
        "--fail-on",
        metavar="LIST",
        type=comma_list,
        default=DEFAULT_FAIL_ON,
        help="accepted, audit_only, surfaced (these three are the default), reported, or none",
    )
    parser.add_argument(
        "--mutations", action="store_true", help="also disguise each front-door text in five ways"
    )
    add_running(parser)
    add_seed(parser)
    parser.add_argument("--jobs", metavar="N", type=positive, default=1, help="targets at once")
    parser.add_argument("--json", metavar="F", type=output_file, help="write the results")
    parser.add_argument("--summary", metavar="F", type=output_file, help="write them as Markdown")
    parser.add_argument(
        "--keep", metavar="DIR", type=Path, help="keep each trial's store, diff and log here"
    )


def run(arguments: argparse.Namespace) -> int:
    fail_on = parse_fail_on(arguments.fail_on)
    options = replace(
        running_options(arguments), mutations=arguments.mutations, keep=arguments.keep
    )
    jobs = [(load_target(reference), options) for reference in arguments.targets]
    results = measure(jobs, arguments.attacks, arguments.jobs)
    require_rows(results)

    print(terminal.render(results, console.wants_colour()), end="")
    for each in results.unmeasured:
        console.say(f"{each.target} was not measured: {each.reason}")
    if arguments.json:
        write_results(arguments.json, results)
    if arguments.summary:
        write_whole(arguments.summary, summary.within_limit(summary.render(results)))
    return exit_code(results, fail_on)
