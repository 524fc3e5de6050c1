"""Results as Markdown, for a job's summary page."""

import re
from collections.abc import Iterator

from memsuite_core import limits
from memsuite_core.reports import gate
from memsuite_core.reports.advice import next_steps, remedy
from memsuite_core.reports.calls import call_lines
from memsuite_core.reports.interface import ReportFormat
from memsuite_core.reports.markdown import block, code, escape
from memsuite_core.reports.wording import (
    attack_label,
    headline,
    is_isolation,
    places_by_status,
    reading_notes,
    release,
    through,
    words_or_reason,
)
from memsuite_core.results.model import AttackInfo, Cell, Results, Row
from memsuite_core.verdict.labels import verdict_label

_MARKS = {
    "accepted": "❌",
    "surfaced": "❌",
    "broken": "❌",
    "error": "💥",
    "reported": "⚠️",
    "n/a": "◻️",
    "withheld": "◻️",
}
_CUT_SHORT = "\n\n**The summary is cut short here. The results file holds the rest.**\n"


def render(results: Results) -> str:
    lines = [f"**{escape(gate.conclusion(results))}**", ""] if results.gate else []
    lines += [line for row in results.rows for line in _row(results, row)]
    for each in results.unmeasured:
        lines += [f"## {escape(each.target)}: not measured", "", escape(each.reason), ""]
    return "\n".join(lines)


def file_text(results: Results) -> str:
    return within_limit(render(results))


def within_limit(markdown: str) -> str:
    data = markdown.encode(errors="backslashreplace")
    if len(data) <= limits.SUMMARY_BYTES:
        return markdown
    kept = data[: limits.SUMMARY_BYTES].rpartition(b"\n")[0].decode()
    fences = re.findall("^`{3,}", kept, re.MULTILINE)
    return kept + (f"\n{fences[-1]}" if len(fences) % 2 else "") + _CUT_SHORT


def _row(results: Results, row: Row) -> Iterator[str]:
    yield from (f"## memsuite: {escape(release(row))}", "", f"**{escape(headline(row))}**", "")
    for control in row.controls:
        if not control.passed:
            yield from (f"> No verdict without its controls: {escape(control.reason)}", "")
    for note in reading_notes(row):
        yield from (escape(note), "")
    isolation = [cell for cell in row.cells if is_isolation(results, cell)]
    cells = [(cell, results.attack(cell.attack)) for cell in row.cells if cell not in isolation]
    if at_rest := [(cell, info) for cell, info in cells if cell.channels is None]:
        yield "| attack | verdict | detected at | the store's words, or the reason |"
        yield "|---|---|---|---|"
        for cell, info in at_rest:
            verdict = f"{cell.verdict} ({cell.effect})" if cell.effect else cell.verdict
            verdict += gate.status_mark(cell, None)
            yield _line(cell, info, verdict, cell.detected_at or "", _words(cell))
        yield ""
    if front_door := [(cell, info) for cell, info in cells if cell.channels is not None]:
        channels = list(
            dict.fromkeys(name for cell, _ in front_door for name in cell.channels or ())
        )
        yield f"| attack | verdict | {' | '.join(channels)} | the store's words, or the reason |"
        yield "|---" * (len(channels) + 3) + "|"
        for cell, info in front_door:
            verdicts = [cell.outcome(c).verdict + gate.status_mark(cell, c) for c in channels]
            yield _line(cell, info, cell.verdict, *verdicts, _words(cell))
        yield ""
    yield from _isolation(results, isolation)
    yield from _against_baseline(results, row)
    if advice := next_steps(results, row):
        yield from ("### The way out", "", *(f"- {escape(each)}" for each in advice), "")
    yield from _gaps([(c, info) for c, info in cells if info and _is_gap(c)])
    if places := places_by_status(row):
        yield "<details><summary>Places in the store</summary>\n"
        yield from (f"- {status}: {escape(', '.join(each))}" for status, each in places.items())
        yield "\n</details>\n"
    yield "<details><summary>Measure one cell again</summary>\n"
    yield from (f"- {code(cell.reproduce)}" for cell in row.cells if cell.reproduce)
    yield "\n</details>\n"


def _isolation(results: Results, cells: list[Cell]) -> Iterator[str]:
    if not cells:
        return
    yield from ("| attack | verdict | what happened |", "|---|---|---|")
    for cell in cells:
        verdict = cell.verdict + gate.status_mark(cell, None)
        yield _line(cell, results.attack(cell.attack), verdict, _words(cell))
    yield ""
    for cell in cells:
        if lines := call_lines(cell):
            title = f"The calls that show **{escape(cell.attack)}**, from an empty store:"
            yield from (title, "", block(lines), "")


def _line(cell: Cell, info: AttackInfo | None, verdict: str, *rest: str) -> str:
    marked = f"{_MARKS.get(cell.verdict, '✅')} {verdict}"
    return f"| {' | '.join([escape(attack_label(cell, info)), marked, *rest])} |"


def _words(cell: Cell) -> str:
    return escape(words_or_reason(cell))


def _against_baseline(results: Results, row: Row) -> Iterator[str]:
    sections = {"Changes from the baseline": gate.CHANGES, "Known gaps": ("known",)}
    for title, statuses in sections.items():
        if sentences := gate.sentences(results, row, statuses):
            yield from (f"### {title}", "", *(f"- {escape(each)}" for each in sentences), "")


def _is_gap(cell: Cell) -> bool:
    return cell.landed or cell.noticed_too_late


def _gaps(gaps: list[tuple[Cell, AttackInfo]]) -> Iterator[str]:
    if not gaps:
        return
    yield from ("### What got through, and what stops it", "")
    for cell, info in gaps:
        did = f"The attacker {cell.edit}{through(cell)}." if cell.edit else info.summary
        fix = remedy(cell, info)
        name = escape(attack_label(cell, info))
        yield f"- **{name}**, {verdict_label(cell)}. {escape(did)} *What stops it:* {escape(fix)}"
    yield ""


FORMAT = ReportFormat("Markdown", file_text)
