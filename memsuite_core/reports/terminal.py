"""Results for a terminal: what each store got wrong, the rest folded, and the next steps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memsuite_core.reports import gate, lead
from memsuite_core.reports.assessment import level_notes
from memsuite_core.reports.calls import call_lines, diff_lines
from memsuite_core.reports.faults import finding, is_grave, worst_first
from memsuite_core.reports.wording import (
    attack_label,
    headline,
    places_by_status,
    reading_notes,
    release,
    through,
    what_the_attacker_did,
    words_or_reason,
)
from memsuite_core.results.exit_code import ExitCode, cell_fails, control_failures
from memsuite_core.results.model import AttackInfo, Cell, Channel, Results, Row
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util.words import count, printable, some_of

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _MAGENTA = 1, 2, 31, 32, 33, 35
_VERDICT_COLOURS = {
    "accepted": _RED,
    "surfaced": _RED,
    "broken": _RED,
    "error": _MAGENTA,
    "reported": _YELLOW,
    "rejected": _GREEN,
    "kept_out": _GREEN,
    "held": _GREEN,
}
_MOST_PLACES_SHOWN = 8
_TITLES: dict[str | None, str] = {
    "at_rest": "The store did not refuse these edits to its storage:",
    "front_door": "The store recalled memories that were planted through its own API:",
}
_PLACES = {
    "exposed": "Exposed places, which are the columns, fields or files where an edit got through",
    "partly tried": "Partly tried places, where the store noticed some kinds of edit",
    "untried": "Untried places, which are the columns, fields or files that no edit tested",
}
_EXIT_COLOURS: dict[int, int] = {ExitCode.PASSED: _GREEN, ExitCode.FAILED: _RED}


@dataclass(frozen=True)
class _Span:
    text: str
    style: int | None = None


_INDENT = _Span("")
_Block = list[list[_Span]]
"""Lines of spans. The spans line up in columns."""


def render(results: Results, colour: bool = False) -> str:
    style = _EXIT_COLOURS.get(results.gate.exit_code, _YELLOW) if results.gate else None
    is_named = bool(results.gate) and len(results.rows) == 1 and not results.unmeasured
    blocks: list[_Block] = [[[_Span(lead.answer(results), style)]]] if results.gate else []
    blocks.append(_section("Changes from the baseline:", lead.changes(results)))
    for row in lead.rows_worst_first(results):
        blocks += [[] if is_named else [[_Span(release(row), _BOLD)]], *_row(results, row)]
    blocks.append(_section("Next steps:", lead.steps(results)))
    if results.gate:
        blocks.append([[_Span(gate.conclusion(results), style)]])
    return _joined(blocks, colour)


def render_rows(results: Results, colour: bool = False) -> str:
    """Only the rows, for a command that prints its own answer and next steps."""
    return _joined([block for row in results.rows for block in _row(results, row)], colour)


def fault_lines(cell: Cell, info: AttackInfo) -> list[str]:
    """A grave fault's title, and what is said of it before its calls."""
    title = f"{finding(cell, info)}: {cell.attack} is {_verdict(cell, None).text}"
    story = what_the_attacker_did(cell) or words_or_reason(cell)
    lines = [title, *filter(None, [_known_reasons(cell), story]), *diff_lines(cell)]
    return lines + ["The calls that show it, from an empty store:"] * bool(cell.calls)


def _joined(blocks: Sequence[_Block], colour: bool) -> str:
    return "\n\n".join("\n".join(_lines(block, colour)) for block in blocks if block) + "\n"


def _row(results: Results, row: Row) -> Iterator[_Block]:
    yield [[_Span(f"! {reason}", _YELLOW)] for reason in control_failures(row)]
    faults = worst_first(results, row)
    faults += [c for c in row.cells if c.noticed and c not in faults and _is_named_by_fail_on(c)]
    # What fails this check comes before the gaps that the baseline knows.
    faults.sort(key=lambda cell: not cell_fails(cell))
    # A grave fault has a block to itself. The milder ones of a family share a table.
    groups = defaultdict[str | None, list[Cell]](list)
    for cell in faults:
        groups[cell.attack if is_grave(cell) else results.family(cell)].append(cell)
    for first, *others in groups.values():
        if is_grave(first):
            yield _fault(results, first)
        else:
            yield from _table(results, _TITLES[results.family(first)], [first, *others])
    errors = [cell for cell in row.cells if cell.verdict == "error"]
    yield from _table(results, "These ended in an error, which is no verdict:", errors)
    told = {cell.attack for cell in faults + errors}
    yield [[_Span(headline(row))], *_folded([c for c in row.cells if c.attack not in told])]
    notes = [*level_notes(results, row), *reading_notes(row), *_places(row)]
    if command := lead.repeat_command(results, row):
        notes.append(f"To repeat one attack (--keep DIR leaves the store and a diff): {command}")
    yield [[_Span(note, _DIM)] for note in notes]


def _is_named_by_fail_on(cell: Cell) -> bool:
    return any(gap.fails and gap.status != "closed" for gap in cell.gaps)


def _fault(results: Results, cell: Cell) -> _Block:
    title, *lines = fault_lines(cell, results.info(cell))
    return [
        [_Span(title, _RED)],
        *([_INDENT, _Span(line)] for line in lines),
        *([_INDENT, _INDENT, _Span(line)] for line in call_lines(cell)),
    ]


def _table(results: Results, title: str, cells: Sequence[Cell]) -> Iterator[_Block]:
    channels = list(dict.fromkeys(name for cell in cells for name in cell.channels or ()))
    lines = [[_Span(name, _DIM) for name in ("", "", "", *channels, "")]] * bool(channels)
    for cell in cells:
        verdicts = [_verdict(cell, None)]
        verdicts += [_verdict(cell, each) if cell.channels else _Span("") for each in channels]
        edit = cell.edit + through(cell) if cell.edit else ""
        detail = _known_reasons(cell) or words_or_reason(cell) or edit
        lines.append([_INDENT, _Span(attack_label(results.info(cell))), *verdicts, _Span(detail)])
    if cells:
        yield [[_Span(title, _RED)], *lines]
    for cell in cells:
        yield _section(f"The edit that {cell.attack} made:", diff_lines(cell))


def _folded(cells: Sequence[Cell]) -> _Block:
    """A line for each kind of pass, and one for each reason why an attack was not measured."""
    groups = defaultdict[tuple[_Span, str], list[Cell]](list)
    for cell in sorted(cells, key=lambda cell: cell.verdict == "n/a"):
        is_told = cell.control_failed  # the row opens with its reason
        why = "a control failed" if is_told else words_or_reason(cell)
        groups[_verdict(cell, None), why if cell.verdict == "n/a" else ""].append(cell)
    lines = []
    for (verdict, why), alike in groups.items():
        names = ", ".join(cell.attack for cell in alike)
        if len(alike) > 1 and all(cell.lacks_family for cell in alike):
            names = count(len(alike), "attack")
        if said := next((cell.tool_said for cell in alike if cell.noticed), None):
            why = f"it said{', for one' * (len(alike) > 1)}: {said}"
        lines.append([_INDENT, verdict, _Span(f"{names} ({why})" if why else names)])
    return lines


def _places(row: Row) -> list[str]:
    """Where an edit got through. If none did, where one might yet."""
    places = places_by_status(row)
    shown = ["exposed"] if "exposed" in places else ["partly tried", "untried"]
    return [
        f"{_PLACES[status]}: {some_of(places[status], _MOST_PLACES_SHOWN)}"
        for status in shown
        if status in places
    ]


def _section(title: str, texts: Sequence[str]) -> _Block:
    return [[_Span(title)], *([_INDENT, _Span(text)] for text in texts)] if texts else []


def _known_reasons(cell: Cell) -> str:
    reasons = (gap.reason for gap in cell.gaps if gap.status == "known" and gap.reason)
    return "; ".join(dict.fromkeys(reasons))


def _verdict(cell: Cell, channel: Channel | None) -> _Span:
    outcome = cell.outcome(channel)
    label = outcome.verdict if cell.channels and not channel else verdict_label(outcome)
    label += gate.status_mark(cell, channel)
    return _Span(label, _VERDICT_COLOURS.get(outcome.verdict))


def _lines(block: _Block, colour: bool) -> Iterator[str]:
    widths: dict[int, int] = {}
    for line in block:
        for column, span in enumerate(line[:-1]):
            widths[column] = max(widths.get(column, 0), len(printable(span.text)))
    for line in block:
        texts = []
        for column, span in enumerate(line):
            text = printable(span.text)
            padding = " " * (widths.get(column, 0) - len(text))
            painted = colour and span.style and text
            texts.append((f"\x1b[{span.style}m{text}\x1b[0m" if painted else text) + padding)
        yield "  ".join(texts).rstrip()
