"""The part of `check` that needs the whole engine: it measures, and writes what was asked for."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.cli.reporting import require_own_files, write_and_show
from memsuite_core.commands.baseline.compare import recordable_rows
from memsuite_core.commands.check import check_targets
from memsuite_core.commands.opening import Opener
from memsuite_core.install.cache import is_free_or_marked
from memsuite_core.reports import terminal
from memsuite_core.reports.registry import REPORT_FORMATS
from memsuite_core.reports.wording import not_measured
from memsuite_core.results.exit_code import ExitCode, has_failed_control, with_unwritten
from memsuite_core.results.model import Results
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.options import Options


def run(
    arguments: argparse.Namespace, targets: Sequence[Target], options: Options, opener: Opener
) -> int:
    require_own_files(arguments, ["write_baseline", *REPORT_FORMATS], targets)
    require_own_files(arguments, REPORT_FORMATS, (), inputs=["baseline"])
    for target in targets if arguments.keep else ():
        _require_own_folder(arguments.keep / target.spec.name)
    outputs = Outputs()
    checked = check_targets(
        targets,
        options,
        attacks=arguments.attacks,
        fail_on=arguments.fail_on,
        baseline=arguments.baseline,
        new_baseline=arguments.write_baseline,
        withhold=arguments.withhold,
        at_once=arguments.jobs,
        outputs=outputs,
        opener=opener,
    )
    results = checked.results
    if arguments.write_baseline and not outputs.failures:
        console.say(_what_was_recorded(arguments.write_baseline, results))
    for each in results.unmeasured:
        console.say(not_measured(each))
    write_and_show(
        outputs,
        {name: path for name in REPORT_FORMATS if (path := getattr(arguments, name))},
        lambda name: REPORT_FORMATS[name].file_text(with_unwritten(results, outputs.failures)),
        lambda: terminal.render(with_unwritten(results, outputs.failures), console.wants_colour()),
    )
    return ExitCode.USAGE if outputs.failures else checked.exit_code


def _what_was_recorded(baseline: Path, results: Results) -> str:
    recorded = recordable_rows(results)
    if not recorded:
        return f"{baseline} was not written: the run has too few verdicts to list today's gaps."
    names = [row.target for row in results.rows if row not in recorded or has_failed_control(row)]
    names += [each.target for each in results.unmeasured]
    if names:
        return f"{baseline} was written, but may lack gaps of {', '.join(names)}: see why below."
    return f"{baseline} now lists today's gaps."


def _require_own_folder(folder: Path) -> None:
    if not is_free_or_marked(folder):
        raise UsageError(
            f"--keep: the trials would go in {folder}, which holds something that memsuite did "
            "not write. Name another folder."
        )
