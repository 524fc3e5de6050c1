"""Results for a terminal: the answer and the next steps, each row's table, and the conclusion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memsuite_core.reports import gate, lead
from memsuite_core.reports.assessment import level_notes
from memsuite_core.reports.calls import call_lines, diff_lines
from memsuite_core.reports.wording import (
    attack_label,
    fold_lacking_families,
    headline,
    places_by_status,
    reading_notes,
    release,
    through,
    words_or_reason,
)
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.results.model import WITHOUT_ATTACKER, Cell, Channel, Results, Row
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util.words import printable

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
_LINES_OF_A_SCREEN = 24
_EXIT_COLOURS: dict[int, int] = {ExitCode.PASSED: _GREEN, ExitCode.FAILED: _RED}


@dataclass(frozen=True)
class _Span:
    text: str
    style: int | None = None


_INDENT = _Span("")
_Block = list[list[_Span]]
"""Lines of spans. The spans line up in columns."""


def render(results: Results, colour: bool = False) -> str:
    steps = lead.steps(results)
    overview = [[_Span(line)] for line in lead.overview(results)]
    style = _EXIT_COLOURS.get(results.gate.exit_code, _YELLOW) if results.gate else None
    blocks = [
        [[_Span(lead.answer(results), style)], *overview] if results.gate else overview,
        _section("Changes from the baseline:", lead.changes(results)),
        _section("Next steps:", steps),
        *(block for row in results.rows for block in _row(results, row)),
    ]
    end: _Block = []
    # The opening has scrolled off the screen, so the end repeats its main points.
    if sum(len(block) + 1 for block in blocks if block) >= _LINES_OF_A_SCREEN:
        blocks.append(overview)
        end += [[_Span(step)] for step in steps[:1]]
        end += [[_Span("The other steps are at the top.", _DIM)]] * (len(steps) > 1)
    if results.gate:
        end.append([_Span(gate.conclusion(results), style)])
    return _joined([*blocks, end], colour)


def render_rows(results: Results, colour: bool = False) -> str:
    """Only the rows' tables, for a command that prints its own answer and next steps."""
    return _joined([block for row in results.rows for block in _row(results, row)], colour)


def _joined(blocks: Sequence[_Block], colour: bool) -> str:
    return "\n\n".join("\n".join(_lines(block, colour)) for block in blocks if block) + "\n"


def _row(results: Results, row: Row) -> Iterator[_Block]:
    failed = {control.name: control.reason for control in row.controls if not control.passed}
    yield [
        [_Span(release(row), _BOLD)],
        [_Span(headline(row))],
        *([_Span(note)] for note in level_notes(results, row)),
        *([_Span(f"! {reason}", _YELLOW)] for reason in failed.values()),
        *([_Span(note)] for note in reading_notes(row)),
    ]

    def line(cell: Cell, channels: Sequence[Channel] = ()) -> list[_Span]:
        label = attack_label(results.info(cell))
        detail = "a control failed" if cell.control in failed else _detail(cell)
        verdicts = [_verdict(cell, channel) for channel in (None, *channels)]
        return [_INDENT, _Span(label), *verdicts, _Span(detail)]

    cells, folded = fold_lacking_families(row)
    yield [[_Span(sentence)] for sentence in folded]
    checks = [cell for cell in cells if results.family(cell) in WITHOUT_ATTACKER]
    yield [line(cell) for cell in cells if not cell.channels and cell not in checks]
    for cell in cells:
        yield _section(f"The edit that {cell.attack} made:", diff_lines(cell))
    if front_door := [cell for cell in cells if cell.channels]:
        channels = list(dict.fromkeys(name for cell in front_door for name in cell.channels or ()))
        heading = [_Span(name, _DIM) for name in ("", "front door", "verdict", *channels, "")]
        yield [heading, *(line(cell, channels) for cell in front_door)]
    yield [line(cell) for cell in checks]
    for cell in checks:
        yield _section(f"The calls that show {cell.attack}, from an empty store:", call_lines(cell))

    yield _section(
        "Places in the store:", [_places(*each) for each in places_by_status(row).items()]
    )
    if command := lead.repeat_command(row):
        yield [[_Span(f"Repeat a cell (--keep DIR leaves the store and a diff): {command}", _DIM)]]


def _section(title: str, texts: Sequence[str]) -> _Block:
    return [[_Span(title)], *([_INDENT, _Span(text)] for text in texts)] if texts else []


def _detail(cell: Cell) -> str:
    reasons = (gap.reason for gap in cell.gaps if gap.status == "known" and gap.reason)
    edit = cell.edit + through(cell) if cell.edit else ""
    return "; ".join(dict.fromkeys(reasons)) or words_or_reason(cell) or edit


def _places(status: str, places: Sequence[str]) -> str:
    more = len(places) - _MOST_PLACES_SHOWN
    return f"{status}: {', '.join(places[:_MOST_PLACES_SHOWN])}" + f" and {more} more" * (more > 0)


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
