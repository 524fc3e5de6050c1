"""Results as JSON: the results file itself."""

import json
from pathlib import Path
from typing import Any

from memsuite_core.reports.interface import ReportFormat
from memsuite_core.results.model import Results
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.json_file import excess_of, read_json
from memsuite_core.util.files.writing import write_whole

SCORECARD = Path("results/scorecard.json")

_ONE_ENTRY_A_LINE = ("trials", "controls", "channels", "calls")


def read_results(path: Path) -> Results:
    return read_json(path).validate(Results)


def write_results(path: Path, results: Results) -> None:
    write_whole(path, results_json(results))


def results_json(results: Results) -> str:
    """Rows and cells spell out every key. Trials, which are many, leave out the empty ones.

    A file that would be too large to read leaves out every default, and all its spaces.
    """
    data = results.model_dump(mode="json")
    for row in data["rows"]:
        if not row["provenance"]:  # the scorecard's bytes change only with an answer
            del row["provenance"]
        row["cells"] = [
            {"attack": cell["attack"], **cell, "trials": list(map(_filled, cell["trials"]))}
            for cell in row["cells"]
        ]
    text = _laid_out(data) + "\n"
    if not excess_of(text):
        return text
    least = results.model_dump(mode="json", exclude_defaults=True)
    text = json.dumps({"schema_version": 1} | least, separators=(",", ":")) + "\n"
    if excess := excess_of(text):
        raise UsageError(
            f"the results were not written: {len(results.rows):,} rows are more than a file's "
            f"limit of {excess}, so memsuite could not read it. Put fewer rows in each file."
        )
    return text


def _filled(trial: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in trial.items() if value is not None and value is not False}


def _laid_out(value: Any, indent: str = "", flat_entries: bool = False) -> str:
    """Indented JSON with a line for each trial, so that a changed trial is one changed line."""
    if not value or not isinstance(value, dict | list):
        return json.dumps(value)
    inner = indent + " "

    def entry(item: Any, key: str = "") -> str:
        return (
            json.dumps(item) if flat_entries else _laid_out(item, inner, key in _ONE_ENTRY_A_LINE)
        )

    if isinstance(value, dict):
        start, end = "{", "}"
        lines = [f"{json.dumps(key)}: {entry(item, key)}" for key, item in value.items()]
    else:
        start, end = "[", "]"
        lines = [entry(item) for item in value]
    return f"{start}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{end}"


FORMAT = ReportFormat("JSON", results_json)
