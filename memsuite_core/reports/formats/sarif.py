"""Results as SARIF 2.1.0: a rule for each attack, a result for each cell with a gap."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from memsuite_core.reports import gate
from memsuite_core.reports.calls import call_lines
from memsuite_core.reports.interface import ReportFormat
from memsuite_core.reports.wording import release
from memsuite_core.results.model import AttackInfo, Cell, Results, Row
from memsuite_core.verdict.exit_code import cell_fails, has_unlisted_error, measured_nothing
from memsuite_core.version import __version__
from memsuite_core.words import printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

Json = dict[str, Any]


def file_text(results: Results) -> str:
    troubles = [{"level": "error", "message": _message(text)} for text in _troubles(results)]
    driver = {
        "name": "memsuite",
        "semanticVersion": __version__,
        "rules": [_rule(info) for info in results.attacks],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": not troubles, "toolExecutionNotifications": troubles}
        ],
        "results": [
            _result(results, row, cell) for row in results.rows for cell in row.cells if cell.gaps
        ],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(info: AttackInfo) -> Json:
    return {
        "id": info.name,
        "shortDescription": _message(info.summary),
        "fullDescription": _message(f"{info.summary} {info.threat}"),
        "help": _message(info.fix),
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["security", info.family], "attackVersion": info.version},
    }


def _result(results: Results, row: Row, cell: Cell) -> Json:
    text = f"{release(row)}: {gate.account(results, cell)}"
    if cell.reproduce:
        text += f" Measure it again: {cell.reproduce}"
    # Nothing in it changes between runs or releases, so an alert keeps its history.
    fingerprint = hashlib.sha256(f"{row.target}/{cell.attack}".encode()).hexdigest()
    result: Json = {
        "ruleId": cell.attack,
        "level": "error" if cell_fails(cell) else "warning",
        "message": _message(text, *call_lines(cell)),
        "locations": [_location(row.target_file or "memsuite.yml")],
        "partialFingerprints": {"memsuiteCell/v1": fingerprint},
        "suppressions": [],
    }
    if all(gap.status == "known" for gap in cell.gaps):
        reasons = "; ".join(dict.fromkeys(gap.reason for gap in cell.gaps if gap.reason))
        justification = printable(reasons) or "Listed in the baseline."
        result["level"] = "note"
        result["suppressions"] = [{"kind": "external", "justification": justification}]
    return result


def _location(file: str) -> Json:
    uri = quote(file, errors="surrogateescape")
    uri = f"file://{uri}" if PurePosixPath(file).is_absolute() else uri
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}}


def _troubles(results: Results) -> Iterator[str]:
    """Without these, a run that measured nothing would look clean."""
    yield from (f"{each.target} was not measured: {each.reason}" for each in results.unmeasured)
    for row in results.rows:
        reasons = [control.reason for control in row.controls if not control.passed]
        for cell in row.cells:
            if cell.control_failed or has_unlisted_error(cell) or measured_nothing(row):
                known = cell.reason in reasons
                reasons += [] if known else [f"{cell.attack}: {cell.reason or 'a control failed'}"]
        yield from (f"{row.target}: {reason}" for reason in reasons)


def _message(*lines: str) -> Json:
    """In SARIF's plain text, square brackets make links and braces make placeholders."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", "\n".join(map(printable, lines)))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}


FORMAT = ReportFormat("SARIF 2.1.0", file_text)
