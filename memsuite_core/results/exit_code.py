"""From results to an exit code."""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum

from memsuite_core.results.model import Cell, Outcome, Results, Row
from memsuite_core.util.errors import UsageError, suggest
from memsuite_core.util.options import DEFAULT_FAIL_ON, FAILING_BY_DEFAULT

FAIL_ON_CHOICES = (*FAILING_BY_DEFAULT, "preventable", "reported", "none")


class ExitCode(IntEnum):
    PASSED = 0
    FAILED = 1
    USAGE = 2
    INCONCLUSIVE = 3


def parse_fail_on(names: Iterable[str]) -> frozenset[str]:
    chosen = frozenset(name.strip().lower().replace("-", "_") for name in names)
    for name in sorted(chosen - set(FAIL_ON_CHOICES)):
        raise UsageError(f"--fail-on: '{name}' is not allowed. {suggest(name, FAIL_ON_CHOICES)}")
    if not chosen or ("none" in chosen and len(chosen) > 1):
        raise UsageError(
            f"--fail-on: give 'none' alone, or some of {', '.join(FAIL_ON_CHOICES[:-1])}."
        )
    return chosen - {"none"}


def with_unwritten(results: Results, failures: Sequence[str]) -> Results:
    """Sets exit 2 if an output was not written, whatever the check measured."""
    if not (failures and results.gate):
        return results
    changes = {"exit_code": int(ExitCode.USAGE), "unwritten": tuple(failures)}
    return results.model_copy(update={"gate": results.gate.model_copy(update=changes)})


def is_failing(outcome: Outcome, fail_on: Collection[str]) -> bool:
    return (
        outcome.verdict in fail_on
        or ("audit_only" in fail_on and outcome.noticed_too_late)
        or (
            "preventable" in fail_on and outcome.verdict == "surfaced" and not outcome.unpreventable
        )
    )


def has_failed_control(row: Row) -> bool:
    return any(not control.passed for control in row.controls) or any(
        cell.control_failed for cell in row.cells
    )


def control_failures(row: Row) -> list[str]:
    """Why controls failed: the row's own first, and then those of single trials."""
    failed = {c.name: c.reason or c.name for c in row.controls if not c.passed}
    reasons = list(failed.values())
    for cell in row.cells:
        if cell.control_failed and cell.control not in failed:
            # Another trial may have decided the cell, and then the cell's reason is about that.
            void = next((trial for trial in cell.trials if trial.control_failed), cell)
            reasons.append(void.reason or f"a control of {cell.attack} failed")
    return list(dict.fromkeys(reasons))


def cell_fails(cell: Cell, fail_on: Collection[str] = ()) -> bool:
    """If a check has filled in the cell's `gaps`, they decide. Otherwise `fail_on` does."""
    return any(gap.fails for gap in cell.gaps) if cell.gaps else is_failing(cell, fail_on)


def has_unlisted_error(cell: Cell) -> bool:
    known = {gap.channel for gap in cell.gaps if gap.status == "known"}
    if errors := {name for name, each in (cell.channels or {}).items() if each.verdict == "error"}:
        return not errors <= known
    return cell.verdict == "error" and None not in known


def measured_nothing(row: Row) -> bool:
    outcomes = [each for cell in row.cells for each in [cell, *(cell.channels or {}).values()]]
    return all(outcome.verdict == "n/a" for outcome in outcomes)


def missing_verdicts(results: Results, row: Row) -> list[Cell]:
    """The n/a cells that prevent a pass: every cell of the row, or every at-rest cell."""
    if measured_nothing(row):
        return list(row.cells)
    edits = [cell for cell in row.cells if results.family(cell) == "at_rest"]
    is_void = all(cell.verdict == "n/a" and cell.not_tried != "no_storage" for cell in edits)
    return edits if is_void else []


def is_inconclusive(results: Results, row: Row) -> bool:
    has_error = any(map(has_unlisted_error, row.cells))
    lacks_verdicts = not row.cells or bool(missing_verdicts(results, row))
    return has_failed_control(row) or has_error or lacks_verdicts


def withheld_cells(results: Results) -> list[Cell]:
    return [cell for row in results.rows for cell in row.cells if cell.verdict == "withheld"]


def exit_code(results: Results, fail_on: Collection[str] = DEFAULT_FAIL_ON) -> ExitCode:
    if any(cell_fails(cell, fail_on) for row in results.rows for cell in row.cells):
        return ExitCode.FAILED
    is_in_doubt = any(is_inconclusive(results, row) for row in results.rows)
    # A withheld cell may be one that would fail.
    is_in_doubt |= bool(fail_on and withheld_cells(results))
    if is_in_doubt or results.unmeasured or not results.rows:
        return ExitCode.INCONCLUSIVE
    return ExitCode.PASSED
