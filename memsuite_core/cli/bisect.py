import argparse

from memsuite_core.cli.arguments import TARGET_HELP, add_attacks, add_seed, seeded_options
from memsuite_core.cli.parser import OnlyOne
from memsuite_core.commands.bisect import report
from memsuite_core.commands.bisect.run import bisect
from memsuite_core.commands.targets import load_target
from memsuite_core.util.options import DEFAULT_SET


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    for flag, name, purpose in (
        ("--from", "start", "the older release"),
        ("--to", "end", "the newer release, or 'latest'"),
    ):
        parser.add_argument(
            flag, dest=name, metavar="V", required=True, action=OnlyOne, help=purpose
        )
    add_attacks(parser, DEFAULT_SET, f"the sets or attacks to follow (default: {DEFAULT_SET})")
    add_seed(parser)
    parser.epilog = (
        "Exit 0: a change was found. 1: both ends give the same answers. 2: bad input. "
        "3: no change was found, but some cell could not be judged."
    )


def run(arguments: argparse.Namespace) -> int:
    target, options = load_target(arguments.target), seeded_options(arguments)
    found = bisect(target, arguments.start, arguments.end, arguments.attacks, options)
    print(report.as_text(found), end="")
    return found.conclusion
