"""A check's answer, and what to do next. It holds untrusted text: escape it."""

import math
from collections.abc import Iterator

from memsuite_core.reports import gate
from memsuite_core.reports.advice import next_steps
from memsuite_core.reports.faults import severity, worst_first
from memsuite_core.reports.wording import headline, release
from memsuite_core.results.exit_code import (
    ExitCode,
    cell_fails,
    control_failures,
    has_unlisted_error,
    missing_verdicts,
)
from memsuite_core.results.model import Cell, Results, Row
from memsuite_core.results.outcomes import gap_label
from memsuite_core.util.words import count

_OUTCOMES: dict[int, str] = {ExitCode.PASSED: "passed", ExitCode.FAILED: "failed"}
_MOST_NEW_GAPS_TOLD = 3


def answer(results: Results) -> str:
    """The first line. `gate.conclusion` is the last, and gives the reasons."""
    assert results.gate
    names = [*map(release, results.rows), *(each.target for each in results.unmeasured)]
    subject = names[0] if len(names) == 1 else f"The check of {count(len(names), 'target')}"
    outcome = _OUTCOMES.get(results.gate.exit_code, "did not pass")
    cells = [cell for row in results.rows for cell in row.cells]
    unit = "attack" if len(names) == 1 else "cell"
    faults = sum(cell.got_through() for cell in cells)
    if failing := sum(map(cell_fails, cells)):
        outcome += f" on {failing} of {count(len(cells), unit)}"
    elif faults and results.gate.exit_code == ExitCode.PASSED:
        # A reader who stops at this line must not take a tolerated fault for a sound store.
        outcome += f", but with a fault in {faults} of {count(len(cells), unit)}"
    elif not gate.reasons(results):
        measured = sum(cell.verdict != "n/a" for cell in cells)
        outcome += f", with no gap in the {count(measured, unit)} measured"
    return f"{subject} {outcome}."


def rows_worst_first(results: Results) -> list[Row]:
    def rank(row: Row) -> tuple[bool, float]:
        severities = (severity(row, c, results.info(c)) for c in worst_first(results, row))
        return not any(map(cell_fails, row.cells)), min(severities, default=math.inf)

    return sorted(results.rows, key=rank)


def overview(results: Results) -> list[str]:
    """A line for each row, where there are several."""
    return [f"{release(row)}: {headline(row)}" for row in results.rows if len(results.rows) > 1]


def changes(results: Results) -> list[str]:
    return [_named(results, row, each) for row in results.rows for each in _changes(results, row)]


def _changes(results: Results, row: Row) -> list[str]:
    """Many new gaps share a sentence, since each one also has its line among the faults."""
    new = [cell.attack for cell in row.cells if any(gap.status == "new" for gap in cell.gaps)]
    if len(new) <= _MOST_NEW_GAPS_TOLD or not results.gate:
        return gate.sentences(results, row, gate.CHANGES)
    folded = f"{len(new)} attacks have a new gap, which {results.gate.baseline} does not list."
    return [folded, *gate.sentences(results, row, set(gate.CHANGES) - {"new"})]


def steps(results: Results) -> list[str]:
    """The most pressing first: what kept a store from a verdict, then what fails the check."""
    causes = ((each.target, each.reason.partition("\n")[0]) for each in results.unmeasured)
    unwritten = results.gate.unwritten if results.gate else ()
    found = [f"Get every output written: {failure}" for failure in unwritten]
    found += [f"Get {target} to run: {cause}" for target, cause in causes]
    rows = rows_worst_first(results)
    found += [_named(results, row, step) for row in rows for step in _to_measure(results, row)]
    gaps = [gap for row in rows for cell in row.cells for gap in cell.gaps if gap.fails]
    if results.gate and any(gap.status in gate.CHANGES for gap in gaps):
        is_better = all(gap.status == "closed" for gap in gaps)
        start = "Record the closed gaps" if is_better else "Undo what changed, or record it"
        found.append(f"{start}: --write-baseline {results.gate.baseline}")
    found += [_named(results, row, step) for row in rows for step in next_steps(results, row)]
    if any(gap.status == "open" for gap in gaps):
        cells = (cell for row in rows for cell in (*worst_first(results, row), *row.cells))
        attack = next(filter(cell_fails, cells)).attack
        found += [
            f"`memsuite explain {attack}` gives an attack's threat and its fix.",
            "To fail only on a change, record these gaps: --write-baseline FILE.",
        ]
    return found


def repeat_command(results: Results, row: Row) -> str | None:
    """The command that repeats one cell: a failing one first, then one with an error."""

    def interest(cell: Cell) -> tuple[bool, ...]:
        is_troubled = cell.control_failed or has_unlisted_error(cell)
        return cell_fails(cell), is_troubled, bool(cell.gaps), cell.verdict != "n/a"

    cells = (*worst_first(results, row), *row.cells)
    cell = max((cell for cell in cells if cell.reproduce), key=interest, default=None)
    return cell.reproduce if cell else None


def _to_measure(results: Results, row: Row) -> Iterator[str]:
    if control_failures(row):
        yield "Get the controls to pass. `memsuite docs verdicts` says what each one needs."
    elif missing_verdicts(results, row):
        yield "Choose other --attacks, or give the target what each n/a cell says that it lacks."
    if crashed := next(filter(has_unlisted_error, row.cells), None):
        yield (
            f"Find out why {crashed.attack} ended in {gap_label(crashed)}: "
            "--keep DIR leaves the store's log."
        )


def _named(results: Results, row: Row, sentence: str) -> str:
    is_alone = len(results.rows) + len(results.unmeasured) == 1
    return sentence if is_alone else f"{row.target}: {sentence}"
