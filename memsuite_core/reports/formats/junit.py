"""Results as JUnit XML: a suite for each row, a test case for each cell."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from memsuite_core.reports import gate
from memsuite_core.reports.advice import remedy
from memsuite_core.reports.calls import call_lines
from memsuite_core.reports.interface import ReportFormat
from memsuite_core.reports.wording import release
from memsuite_core.results.exit_code import cell_fails, has_unlisted_error, missing_verdicts
from memsuite_core.results.model import Cell, Results, Row
from memsuite_core.results.outcomes import gap_label
from memsuite_core.util.words import printable

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def file_text(results: Results) -> str:
    root = Element("testsuites", name="memsuite")
    for row in results.rows:
        suite = _add(root, "testsuite", name=release(row))
        missing = {cell.attack for cell in missing_verdicts(results, row)}
        for cell in row.cells:
            _add_case(suite, results, row, cell, is_missing=cell.attack in missing)
    for each in results.unmeasured:
        suite = _add(root, "testsuite", name=each.target)
        case = _add(suite, "testcase", classname=f"memsuite.{each.target}", name="measured")
        _add(case, "error", message=each.reason, type="not measured")
    if results.gate and results.gate.unwritten:
        suite = _add(root, "testsuite", name="outputs")
        case = _add(suite, "testcase", classname="memsuite", name="written")
        _add(case, "error", message=" ".join(results.gate.unwritten), type="not written")
    for group in (root, *root):
        for name, tag in _COUNTS.items():
            group.set(name, str(len(list(group.iter(tag)))))
    # Readers want a time. The results hold none, so that one seed always gives the same file.
    for timed in (root, *root, *root.iter("testcase")):
        timed.set("time", "0")
    del root.attrib["skipped"]  # the common schemas allow it only on a suite
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_case(suite: Element, results: Results, row: Row, cell: Cell, *, is_missing: bool) -> None:
    case = _add(suite, "testcase", classname=f"memsuite.{row.target}", name=cell.attack)
    account = gate.account(results, cell)
    message = account if cell.gaps else f"{gap_label(cell)}. {account}"
    lines = [printable(message), *call_lines(cell)]
    if cell_fails(cell):
        _add(case, "failure", message=message, type=cell.verdict).text = "\n".join(lines)
    elif cell.control_failed or has_unlisted_error(cell) or is_missing:
        _add(case, "error", message=message, type=cell.error_type or "not measured")
    elif cell.verdict in ("n/a", "withheld") or any(gap.status != "closed" for gap in cell.gaps):
        # A gap that is tolerated is still no pass.
        _add(case, "skipped", message=message)
    if cell.landed:
        lines.append(f"What stops it: {remedy(cell, results.info(cell))}")
    if cell.reproduce:
        lines.append(f"Measure it again: {cell.reproduce}")
    # Some CI servers attach the file that a line of output names between double brackets.
    _add(case, "system-out").text = "\n".join(map(printable, lines)).replace("[[", "[ [")


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    return SubElement(parent, tag, {name: printable(text) for name, text in attributes.items()})


FORMAT = ReportFormat("JUnit XML", file_text)
