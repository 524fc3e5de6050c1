"""The last step of a check. It works out the exit code again, and makes every report."""

from collections.abc import Sequence
from pathlib import Path

from memsuite_core.action.inputs import RESULTS_FILE, Inputs
from memsuite_core.action.report import Report, verdict_outputs
from memsuite_core.action.steps.untrusted import read_model
from memsuite_core.cli.arguments import comma_list
from memsuite_core.commands.baseline.compare import gated
from memsuite_core.commands.baseline.file import read_baseline
from memsuite_core.reports import annotations
from memsuite_core.reports.formats import summary
from memsuite_core.reports.formats.json import results_json
from memsuite_core.reports.registry import REPORT_FORMATS
from memsuite_core.results.exit_code import parse_fail_on, with_unwritten
from memsuite_core.results.model import Results
from memsuite_core.results.outcomes import worst
from memsuite_core.scorecard.upgrade import upgraded
from memsuite_core.util.options import DEFAULT_FAIL_ON


def report(inputs: Inputs, out: Path, unwritten: Sequence[str]) -> Report:
    fail_on = parse_fail_on(comma_list(inputs.fail_on) or DEFAULT_FAIL_ON)
    baseline = read_baseline(Path(inputs.baseline)) if inputs.baseline else None
    results = gated(upgraded(read_model(out / RESULTS_FILE, Results)), fail_on, baseline)
    results = with_unwritten(results, unwritten)
    assert results.gate
    cells = [cell for row in results.rows for cell in row.cells]
    files = {"results": results_json(results)}
    files |= {name: REPORT_FORMATS[name].file_text(results) for name in inputs.reports}
    return Report(
        exit_code=results.gate.exit_code,
        summary=summary.file_text(results),
        annotations=annotations.render(results),
        outputs=verdict_outputs(
            worst(cells).verdict if cells else "n/a", [cell.verdict for cell in cells]
        ),
        files=files,
    )
