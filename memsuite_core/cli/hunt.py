import argparse

from memsuite_core.cli.arguments import (
    TARGET_HELP,
    add_attacks,
    add_running,
    add_seed,
    output_file,
    output_folder,
    positive,
    running_options,
)
from memsuite_core.cli.reporting import require_own_files, write_and_show
from memsuite_core.commands.hunt import report
from memsuite_core.commands.hunt.hunt import exit_code, hunt
from memsuite_core.commands.targets import load_target
from memsuite_core.families.catalogue import EVERYTHING, select_attacks
from memsuite_core.reports.formats.summary import within_limit
from memsuite_core.util.files.outputs import Outputs

DEFAULT_BUDGET = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    add_attacks(parser, EVERYTHING, "hunt with these sets or attacks only (default: all)")
    parser.add_argument(
        "--budget",
        metavar="N",
        type=positive,
        default=DEFAULT_BUDGET,
        help="the most attempts to make (default: %(default)s)",
    )
    add_seed(parser)
    add_running(parser)
    parser.add_argument(
        "--proofs",
        metavar="DIR",
        type=output_folder,
        default="memsuite-proofs",
        help="write a proof of each landing here (default: %(default)s)",
    )
    parser.add_argument("--json", metavar="F", type=output_file, help="write the findings")
    parser.add_argument("--summary", metavar="F", type=output_file, help="write them as Markdown")


def run(arguments: argparse.Namespace) -> int:
    target, attacks = load_target(arguments.target), select_attacks(arguments.attacks)
    require_own_files(arguments, ["json", "summary"], [target])
    options, outputs = running_options(arguments), Outputs()
    results = hunt(target, attacks, options, arguments.budget, arguments.proofs, outputs)

    def file_text(name: str) -> str:
        now = results.with_unwritten(outputs.failures)
        return now.file_text() if name == "json" else within_limit(report.summary(now))

    write_and_show(
        outputs,
        {name: path for name in ("json", "summary") if (path := getattr(arguments, name))},
        file_text,
        lambda: report.terminal(results.with_unwritten(outputs.failures)),
    )
    return exit_code(results.with_unwritten(outputs.failures))
