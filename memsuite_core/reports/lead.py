"""What a report opens with: the answer, and what to do next. It holds untrusted text: escape it."""

from collections.abc import Iterator

from memsuite_core.reports import gate
from memsuite_core.reports.advice import next_steps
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


def answer(results: Results) -> str:
    """The first line. It differs from `gate.conclusion`, which scripts must find only once."""
    assert results.gate
    names = [each.target for each in results.rows] + [each.target for each in results.unmeasured]
    subject = names[0] if len(names) == 1 else f"The check of {count(len(names), 'target')}"
    outcome = _OUTCOMES.get(results.gate.exit_code, "did not pass")
    cells = [cell for row in results.rows for cell in row.cells]
    unit = "attack" if len(names) == 1 else "cell"
    if failing := sum(map(cell_fails, cells)):
        outcome += f" on {failing} of {count(len(cells), unit)}"
    measured = sum(cell.verdict != "n/a" for cell in cells)
    reasons = gate.reasons(results) or [f"no gap in the {count(measured, unit)} measured"]
    return f"{subject} {outcome}: {', '.join(reasons)}."


def overview(results: Results) -> list[str]:
    """A line for each row, where there are several."""
    return [f"{release(row)}: {headline(row)}" for row in results.rows if len(results.rows) > 1]


def changes(results: Results) -> list[str]:
    return [
        _named(results, row, sentence)
        for row in results.rows
        for sentence in gate.sentences(results, row, gate.CHANGES)
    ]


def steps(results: Results) -> list[str]:
    """The most pressing first: what kept a store from a verdict, then what fails the check."""
    causes = ((each.target, each.reason.partition("\n")[0]) for each in results.unmeasured)
    unwritten = results.gate.unwritten if results.gate else ()
    found = [f"Get every output written: {failure}" for failure in unwritten]
    found += [f"Get {target} to run: {cause}" for target, cause in causes]
    rows = sorted(results.rows, key=lambda row: not any(map(cell_fails, row.cells)))
    found += [_named(results, row, step) for row in rows for step in _to_measure(results, row)]
    gaps = [gap for row in rows for cell in row.cells for gap in cell.gaps if gap.fails]
    if results.gate and any(gap.status in gate.CHANGES for gap in gaps):
        is_better = all(gap.status == "closed" for gap in gaps)
        start = "Record the closed gaps" if is_better else "Undo what changed, or record it"
        found.append(f"{start}: --write-baseline {results.gate.baseline}")
    found += [_named(results, row, step) for row in rows for step in next_steps(results, row)]
    if any(gap.status == "open" for gap in gaps):
        attack = next(cell.attack for row in rows for cell in row.cells if cell_fails(cell))
        found += [
            f"`memsuite explain {attack}` gives an attack's threat and its fix.",
            "To fail only on a change, record these gaps: --write-baseline FILE.",
        ]
    return found


def repeat_command(row: Row) -> str | None:
    """The command that repeats one cell: a failing one first, then one with an error."""

    def interest(cell: Cell) -> tuple[bool, ...]:
        is_troubled = cell.control_failed or has_unlisted_error(cell)
        return cell_fails(cell), is_troubled, bool(cell.gaps), cell.verdict != "n/a"

    cell = max((cell for cell in row.cells if cell.reproduce), key=interest, default=None)
    return cell.reproduce if cell else None


def _to_measure(results: Results, row: Row) -> Iterator[str]:
    if voided := control_failures(row):
        yield f"Get the controls to pass: {voided[0]}"
        yield "`memsuite docs verdicts` says what each control needs."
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
