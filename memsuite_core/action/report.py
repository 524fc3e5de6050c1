"""The Action's report, which the last step sends as JSON, and how the runner is given it."""

import os
import secrets
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from memsuite_core.action.inputs import PROOFS_FOLDER, RESULTS_FILE, Inputs, input_problem
from memsuite_core.reports.markdown import fenced
from memsuite_core.reports.workflow_command import annotation
from memsuite_core.util.errors import USAGE_EXIT
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.writing import require_writable, writing_to
from memsuite_core.util.words import count

_MOST_MESSAGE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Report:
    exit_code: int
    summary: str
    annotations: list[str]
    outputs: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)
    """The text for the output `results`, and for each format that was asked for."""
    proofs: dict[str, str] = field(default_factory=dict)
    """The text for each file name."""


def verdict_outputs(worst: str, verdicts: Sequence[str]) -> dict[str, str]:
    return {"verdict": worst} | {
        each: str(verdicts.count(each)) for each in ("accepted", "surfaced", "broken")
    }


def failure_report(message: str, exit_code: int) -> Report:
    """The message may quote an input or a store, so the summary fences it."""
    message = message[-_MOST_MESSAGE_CHARACTERS:]
    return Report(
        exit_code=exit_code,
        summary=f"## memsuite: nothing was measured\n\n{fenced(message)}\n",
        annotations=[annotation("error", "memsuite: nothing was measured", message)],
        outputs=verdict_outputs("error", []),
    )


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
    """Writes the report's files, and returns the Action's outputs that hold their paths."""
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
        with (
            writing_to(variable),
            open(path, "a", encoding="utf-8", errors="backslashreplace") as file,
        ):
            file.write(text)
