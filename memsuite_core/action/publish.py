"""Hands a report to the runner: its files, outputs, summary and annotations."""

import os
import secrets
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from memsuite_core.action.inputs import PROOFS_FOLDER, RESULTS_FILE, Inputs, input_problem
from memsuite_core.action.report import Report
from memsuite_core.reports.workflow_command import annotation
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.writing import require_writable
from memsuite_core.util.words import count

USAGE_EXIT = 2


def report_paths(inputs: Inputs, checkout: Path) -> dict[str, Path]:
    """Where the reports go. A link in the checkout may not send them elsewhere."""
    paths = {}
    for name, given in inputs.reports.items():
        path = paths[name] = Path(os.path.normpath(checkout / given))
        for each in (path, *path.parents):
            if checkout in each.parents and each.is_symlink():
                raise input_problem(name, f"{each} is a symbolic link. Choose another path.")
        require_writable(path)
    return paths


def write_files(
    report: Callable[[], Report], paths: Mapping[str, Path], outputs: Outputs
) -> dict[str, str]:
    """Returns the outputs that name them. `report` tells of the failures so far."""
    folder = Path(tempfile.mkdtemp(prefix="memsuite-", dir=os.environ.get("RUNNER_TEMP")))
    named = {}
    for name, text in report().proofs.items():
        if outputs.write(folder / PROOFS_FOLDER / name, text):
            named["proofs"] = str(folder / PROOFS_FOLDER)
    paths = {**paths, "results": folder / RESULTS_FILE}
    written = outputs.write_reports(paths, lambda name: report().files[name])
    return named | {name: str(path) for name, path in written.items()}


def publish(report: Report, file_outputs: Mapping[str, str], outputs: Outputs) -> int:
    """Returns the job's exit code."""

    def exit_code() -> int:
        return USAGE_EXIT if outputs.failures else report.exit_code

    with outputs.one():
        _append("GITHUB_STEP_SUMMARY", report.summary)
    values = {**report.outputs, **file_outputs, "exit-code": str(exit_code())}
    end = secrets.token_hex(16)
    with outputs.one():
        _append("GITHUB_OUTPUT", "".join(f"{k}<<{end}\n{v}\n{end}\n" for k, v in values.items()))
    lines = [annotation("error", "memsuite: a file was not written", f) for f in outputs.failures]
    lines += report.annotations
    if outputs.failures:  # the measuring step's own last line may say "Passed"
        lost = count(len(outputs.failures), "output")
        lines.append(f"No pass (exit {USAGE_EXIT}): {lost} not written.")
    for line in lines:
        print(line, flush=True)
    return exit_code()


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        try:
            with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
        except OSError as error:
            raise UsageError(f"{variable}: cannot write it: {error.strerror}.") from None
