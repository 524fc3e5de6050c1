"""Results as SARIF 2.1.0, as GitHub's code scanning reads it: each result is an open alert."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote

from memsuite_core.reports import gate
from memsuite_core.reports.calls import call_lines
from memsuite_core.reports.interface import ReportFormat
from memsuite_core.reports.standards import cwe_number
from memsuite_core.reports.wording import not_measured, release, words_or_reason
from memsuite_core.results.exit_code import cell_fails, has_unlisted_error, missing_verdicts
from memsuite_core.results.model import WITHOUT_ATTACKER, AttackInfo, Cell, Defence, Results, Row
from memsuite_core.target.target import FILE_NAME
from memsuite_core.util.words import printable
from memsuite_core.version import __version__

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

_NOT_MEASURED, _GAP_CLOSED = "memsuite/not_measured", "memsuite/gap_closed"
_OWN_RULES = {
    _NOT_MEASURED: (
        "A store was not measured in full.",
        "A control failed, no attack applied, or the store did not run. It may have other gaps.",
        "Mend what the message names, and run the check again.",
    ),
    _GAP_CLOSED: (
        "The baseline lists a gap that has closed.",
        "Left in the baseline, the entry would excuse the gap's return.",
        "Delete the entry, or run the check with --write-baseline.",
    ),
}
# An edit that the simplest defence stops is the easiest to make.
_SEVERITY_BY_DEFENCE: dict[Defence | None, str] = {
    "mac": "7.0",
    "binding": "6.0",
    "chain": "5.0",
    "head": "4.0",
}

Json = dict[str, Any]


class _Alert(NamedTuple):
    rule: str
    identity: str
    """It is the same in every run and release, so that an alert keeps its history."""
    level: str
    lines: list[str]
    file: str | None
    line: int = 1


def file_text(results: Results) -> str:
    alerts = [*_gap_alerts(results), *_unmeasured_alerts(results)]
    troubles = [line for alert in alerts if alert.rule == _NOT_MEASURED for line in alert.lines]
    troubles += _errors(results)
    troubles += results.gate.unwritten if results.gate else ()
    used = {alert.rule for alert in alerts}
    rules = [_attack_rule(info) for info in results.attacks]
    rules += [_rule(name, *texts) for name, texts in _OWN_RULES.items() if name in used]
    invocation = {
        # Code scanning drops a failed run's results, so a run fails only if it has no verdict.
        "executionSuccessful": not troubles or any(map(_has_a_verdict, results.rows)),
        "toolExecutionNotifications": [
            {"level": "error", "message": _message(text)} for text in troubles
        ],
    }
    run = {
        "tool": {"driver": {"name": "memsuite", "semanticVersion": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": list(_results(alerts)),
        # Code scanning ignores `suppressions`: as results, these would be open alerts.
        "properties": {"knownGaps": list(_known_gaps(results))},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _attack_rule(info: AttackInfo) -> Json:
    # Code scanning links a weakness to its entry only in this spelling.
    weaknesses = [f"external/cwe/cwe-{n:03}" for n in map(cwe_number, info.standards) if n]
    tags = list(dict.fromkeys(["security", info.family, *info.standards, *weaknesses]))
    properties = {"tags": tags, "security-severity": _severity(info), "attackVersion": info.version}
    return _rule(info.name, info.summary, info.threat, info.fix) | {"properties": properties}


def _severity(info: AttackInfo) -> str:
    """The less an attack takes, the higher it ranks. Code scanning calls 7.0 and above high."""
    if info.family == "durability":  # nobody can bring a crash about at will
        return "6.0"
    if info.family in WITHOUT_ATTACKER:  # ordinary calls show the fault
        return "8.0"
    return _SEVERITY_BY_DEFENCE.get(info.stopped_by, "5.0")


def _rule(name: str, summary: str, threat: str, fix: str) -> Json:
    return {
        "id": name,
        "shortDescription": _message(summary),
        "fullDescription": _message(f"{summary} {threat}"),
        "help": _message(fix),
        "defaultConfiguration": {"level": "error"},
    }


def _gap_alerts(results: Results) -> Iterator[_Alert]:
    baseline = results.gate.baseline if results.gate else None
    for row in results.rows:
        for cell in row.cells:
            if not (gaps := [gap for gap in cell.gaps if gap.status != "known"]):
                continue
            text = f"{release(row)}: {gate.account(results, cell)}"
            if cell.known_cause:
                text += f" Its known cause: {cell.known_cause}"
            if cell.reproduce:
                text += f" Measure it again: {cell.reproduce}"
            # Where the baseline has an entry for the gap, that is the line to look at.
            line = next((gap.line for gap in gaps if gap.line), None)
            yield _Alert(
                _GAP_CLOSED if all(gap.status == "closed" for gap in gaps) else cell.attack,
                f"{row.target}/{cell.attack}",
                "error" if cell_fails(cell) else "warning",
                [text, *call_lines(cell)],
                baseline if line else row.target_file,
                line or 1,
            )


def _unmeasured_alerts(results: Results) -> Iterator[_Alert]:
    """An alert for each store that was not fully measured, which would otherwise look clean."""
    for each in results.unmeasured:
        yield _Alert(_NOT_MEASURED, each.target, "error", [not_measured(each)], None)
    for row in results.rows:
        failed = {control.name: control.reason for control in row.controls if not control.passed}
        missing = {cell.attack for cell in missing_verdicts(results, row)}
        voided = [cell for cell in row.cells if cell.control_failed or cell.attack in missing]
        reasons = [*failed.values(), *(_why(c) for c in voided if c.control not in failed)]
        if lines := [f"{row.target}: {reason}" for reason in reasons]:
            yield _Alert(_NOT_MEASURED, row.target, "error", lines, row.target_file)


def _errors(results: Results) -> Iterator[str]:
    for row in results.rows:
        yield from (f"{row.target}: {_why(c)}" for c in row.cells if has_unlisted_error(c))


def _why(cell: Cell) -> str:
    return f"{cell.attack}: {words_or_reason(cell) or cell.verdict}"


def _has_a_verdict(row: Row) -> bool:
    outcomes = (each for cell in row.cells for each in [cell, *(cell.channels or {}).values()])
    return any(outcome.verdict not in ("n/a", "error") for outcome in outcomes)


def _known_gaps(results: Results) -> Iterator[str]:
    for row in results.rows:
        known = gate.sentences(results, row, gate.KNOWN)
        yield from (printable(f"{row.target}: {sentence}") for sentence in known)


def _results(alerts: list[_Alert]) -> Iterator[Json]:
    seen = Counter[str]()  # two targets may share a name
    for alert in alerts:
        digest = hashlib.sha256(alert.identity.encode()).hexdigest()
        seen[digest] += 1
        yield {
            "ruleId": alert.rule,
            "level": alert.level,
            "message": _message(*alert.lines),
            "locations": [_location(alert.file or FILE_NAME, alert.line)],
            "partialFingerprints": {
                "primaryLocationLineHash": f"{digest[:16]}:{seen[digest]}",
                "memsuiteCell/v1": digest,
            },
        }


def _location(file: str, line: int) -> Json:
    uri = quote(file, errors="surrogateescape")
    uri = f"file://{uri}" if PurePosixPath(file).is_absolute() else uri
    # A region's end is exclusive, so this is the whole line, whatever its length.
    region = {"startLine": line, "startColumn": 1, "endLine": line + 1, "endColumn": 1}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(*lines: str) -> Json:
    """In SARIF's plain text, square brackets make links and braces make placeholders."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", "\n".join(map(printable, lines)))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}


FORMAT = ReportFormat("SARIF 2.1.0", file_text)
