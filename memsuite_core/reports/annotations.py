"""Results as annotations on a GitHub job."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from memsuite_core.reports import gate
from memsuite_core.reports.advice import remedy
from memsuite_core.reports.wording import attack_label, words_or_reason
from memsuite_core.reports.workflow_command import Level, annotation
from memsuite_core.results.exit_code import (
    cell_fails,
    control_failures,
    has_unlisted_error,
    missing_verdicts,
)
from memsuite_core.results.model import Cell, Results, Row
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util.words import printable

# GitHub shows ten of each level for a step, and adds an error of its own when the step fails.
_MOST_OF_A_LEVEL = 9


class Note(NamedTuple):
    level: Level
    title: str
    message: str


def render(results: Results) -> list[str]:
    return within_limits(note for row in results.rows for note in _notes(results, row))


def within_limits(notes: Iterable[Note]) -> list[str]:
    """If a level has more notes than GitHub shows, its last annotation lists the others."""
    notes, lines = list(notes), []
    for level in get_args(Level):
        chosen = [note for note in notes if note.level == level]
        if len(chosen) > _MOST_OF_A_LEVEL:
            chosen, rest = chosen[: _MOST_OF_A_LEVEL - 1], chosen[_MOST_OF_A_LEVEL - 1 :]
            titles = "; ".join(note.title for note in rest)
            chosen.append(Note(level, f"{len(rest)} more", f"{titles}. See the job's summary."))
        lines += [annotation(level, printable(n.title), printable(n.message)) for n in chosen]
    return lines


def _notes(results: Results, row: Row) -> Iterator[Note]:
    voided = control_failures(row)
    for reason in voided:
        yield Note("error", f"{row.target}: a control failed", reason)
    if not voided and (cells := missing_verdicts(results, row)):
        title = f"{row.target}: {gate.what_is_missing(row)}"
        yield Note("error", title, f"{cells[0].attack} is n/a: {words_or_reason(cells[0])}.")
    for cell in row.cells:
        if cell.gaps:
            info = results.info(cell)
            title = f"{row.target}: {attack_label(info)} {verdict_label(cell)}"
            fix = f" What stops it: {remedy(cell, info)}" if cell.landed else ""
            yield Note(_level(cell), title, gate.account(results, cell) + fix)


def _level(cell: Cell) -> Level:
    if cell_fails(cell) or has_unlisted_error(cell):
        return "error"
    return "notice" if all(gap.status == "known" for gap in cell.gaps) else "warning"
