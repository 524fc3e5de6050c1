"""Results as Markdown, for a job's summary page."""

import re
from collections.abc import Iterator, Sequence

from memsuite_core.reports import gate, lead
from memsuite_core.reports.advice import remedy
from memsuite_core.reports.assessment import level_notes
from memsuite_core.reports.calls import call_lines, diff_lines
from memsuite_core.reports.faults import worst_first
from memsuite_core.reports.interface import ReportFormat
from memsuite_core.reports.markdown import block, code, escape, table
from memsuite_core.reports.wording import (
    attack_label,
    fold_lacking_families,
    headline,
    measured_on,
    places_by_status,
    reading_notes,
    release,
    what_the_attacker_did,
    words_or_reason,
)
from memsuite_core.results.exit_code import control_failures
from memsuite_core.results.model import WITHOUT_ATTACKER, AttackInfo, Cell, Results, Row
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util import limits

_MARKS = {
    "accepted": "❌",
    "surfaced": "❌",
    "broken": "❌",
    "error": "💥",
    "reported": "⚠️",
    "n/a": "◻️",
    "withheld": "◻️",
}
_WORDS = "what happened"
_CUT_SHORT = "\n\n**The summary is cut short here. The results file holds the rest.**\n"


def render(results: Results) -> str:
    lines = [f"**{escape(gate.conclusion(results))}**", ""] if results.gate else []
    lines += _list(None, lead.overview(results))
    lines += _list("Changes from the baseline", lead.changes(results))
    lines += _list("Next steps", lead.steps(results))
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
    for reason in control_failures(row):
        yield from (f"> No verdict without its controls: {escape(reason)}", "")
    shown, folded = fold_lacking_families(row)
    for note in [*level_notes(results, row), *reading_notes(row), *folded, *measured_on(row)]:
        yield from (escape(note), "")
    checks = [cell for cell in shown if results.family(cell) in WITHOUT_ATTACKER]
    cells = [(cell, results.info(cell)) for cell in shown if cell not in checks]
    yield from table(
        ["attack", "verdict", "detected at", _WORDS],
        [_at_rest_line(cell, info) for cell, info in cells if cell.channels is None],
    )
    yield from _front_door([(cell, info) for cell, info in cells if cell.channels is not None])
    yield from _checks(results, checks)
    yield from _list("Known gaps", gate.sentences(results, row, gate.KNOWN))
    faults = ((cell, results.info(cell)) for cell in worst_first(results, row))
    yield from _gaps([(cell, info) for cell, info in faults if info.family not in WITHOUT_ATTACKER])
    if places := places_by_status(row):
        yield "<details><summary>Places in the store</summary>\n"
        yield from (f"- {status}: {escape(', '.join(each))}" for status, each in places.items())
        yield "\n</details>\n"
    if command := lead.repeat_command(results, row):
        yield from (f"To repeat one attack: {code(command)}", "")


def _at_rest_line(cell: Cell, info: AttackInfo) -> list[str]:
    verdict = f"{cell.verdict} ({cell.effect})" if cell.effect else cell.verdict
    return _line(cell, info, verdict + gate.status_mark(cell, None), cell.detected_at or "")


def _front_door(cells: list[tuple[Cell, AttackInfo]]) -> list[str]:
    channels = list(dict.fromkeys(name for cell, _ in cells for name in cell.channels or ()))
    lines = []
    for cell, info in cells:
        verdicts = [cell.outcome(c).verdict + gate.status_mark(cell, c) for c in channels]
        lines.append(_line(cell, info, cell.verdict, *verdicts))
    return table(["attack", "verdict", *channels, _WORDS], lines)


def _checks(results: Results, cells: list[Cell]) -> Iterator[str]:
    yield from table(
        ["attack", "verdict", _WORDS],
        [_line(c, results.info(c), c.verdict + gate.status_mark(c, None)) for c in cells],
    )
    for cell in cells:
        if lines := call_lines(cell):
            title = f"The calls that show **{escape(cell.attack)}**, from an empty store:"
            yield from (title, "", block(lines), "")


def _line(cell: Cell, info: AttackInfo, verdict: str, *rest: str) -> list[str]:
    marked = f"{_MARKS.get(cell.verdict, '✅')} {verdict}"
    detail = words_or_reason(cell) or what_the_attacker_did(cell)
    return [escape(attack_label(info)), marked, *rest, escape(detail)]


def _list(title: str | None, sentences: Sequence[str]) -> list[str]:
    heading = [f"### {title}", ""] if title else []
    return [*heading, *(f"- {_sentence(each)}" for each in sentences), ""] if sentences else []


def _sentence(text: str) -> str:
    """Sets memsuite's commands as code. Other backticks may be the store's, and stay text."""
    parts = re.split(r"(?<!\S)`(memsuite (?:docs|explain) [\w-]+)`(?= )", text)
    return " ".join(filter(None, (code(p) if n % 2 else escape(p) for n, p in enumerate(parts))))


def _gaps(gaps: list[tuple[Cell, AttackInfo]]) -> Iterator[str]:
    if not gaps:
        return
    yield from ("### What got through, and what stops it", "")
    for cell, info in gaps:
        did = what_the_attacker_did(cell) or info.summary
        fix = remedy(cell, info)
        name = escape(attack_label(info))
        line = f"- **{name}**, {verdict_label(cell)}. {escape(did)} *What stops it:* {escape(fix)}"
        yield line + f" *Standards:* {escape(', '.join(info.standards))}." * bool(info.standards)
    yield ""
    for cell, _ in gaps:
        if lines := diff_lines(cell):
            yield from (f"The edit that **{escape(cell.attack)}** made:", "", block(lines), "")


FORMAT = ReportFormat("Markdown", file_text)
