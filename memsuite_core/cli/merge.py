import argparse
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.cli.arguments import output_file
from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.commands.withholding import withheld_in
from memsuite_core.reports.formats.json import read_results, results_json, write_results
from memsuite_core.reports.wording import not_measured
from memsuite_core.results.model import Results
from memsuite_core.scorecard.job_results import JOB_FILE, collect
from memsuite_core.scorecard.merge import merge_all
from memsuite_core.scorecard.scorecard import bundled_specs, updated_scorecard
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.writing import locked_for_update


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="results; later wins")
    parser.add_argument(
        "--handed-in",
        metavar="DIR",
        type=Path,
        help=f"then add DIR/{JOB_FILE.format(target='NAME')} for each bundled target, untrusted",
    )
    parser.add_argument(
        "--output", metavar="F", type=output_file, help="where to write (default: standard output)"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.output:
        with locked_for_update(arguments.output):  # it may be one of the files to merge
            write_results(arguments.output, _merged(arguments))
    else:
        print(results_json(_merged(arguments)), end="")
    return 0


def _merged(arguments: argparse.Namespace) -> Results:
    results = merge_all(map(read_results, arguments.files))
    if not (folder := arguments.handed_in):
        # The cells of a check, which shows everything, may have joined a scorecard's row.
        return withheld_in(results, bundled_specs(results))
    if not folder.is_dir():
        raise UsageError(f"--handed-in: {folder} is not a folder. Check the path.")
    fresh = collect(folder, [load_target(name) for name in bundled_names()])
    for each in fresh.unmeasured:
        console.say(not_measured(each))
    return updated_scorecard(results, fresh, sought_newest=True, roster=bundled_names())
