"""Results as one HTML file for an auditor. It needs no other file, and holds no script."""

from typing import NamedTuple

from memsuite_core.reports import gate, lead
from memsuite_core.reports.assessment import level_notes
from memsuite_core.reports.faults import worst_first
from memsuite_core.reports.interface import ReportFormat
from memsuite_core.reports.plain.templating import environment
from memsuite_core.reports.wording import attack_label, release
from memsuite_core.results.exit_code import control_failures
from memsuite_core.results.model import Cell, Results, Row
from memsuite_core.util.words import printable


class Chapter(NamedTuple):
    """One row's cells, in the report's order."""

    row: Row
    faults: list[Cell]
    passes: list[Cell]
    undecided: list[Cell]


def file_text(results: Results) -> str:
    templates = environment(printable, autoescape=True)
    templates.globals.update(
        attack_label=attack_label,
        control_failures=control_failures,
        gate=gate,
        lead=lead,
        level_notes=level_notes,
        release=release,
    )
    chapters = [_chapter(results, row) for row in lead.rows_worst_first(results)]
    template = templates.get_template("report.html.j2")
    return template.render(results=results, chapters=chapters).lstrip()


def _chapter(results: Results, row: Row) -> Chapter:
    passes, undecided = list[Cell](), list[Cell]()
    for cell in row.cells:
        if not cell.got_through():
            (undecided if cell.may_hide_fault or cell.verdict == "n/a" else passes).append(cell)
    return Chapter(row, worst_first(results, row), passes, undecided)


FORMAT = ReportFormat("HTML, for an auditor", file_text)
