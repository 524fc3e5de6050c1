"""What a cell's drawer shows beyond the cell's own fields."""

import shlex

from memsuite_core.results.model import Cell, Row, Trial

_DETECTED = {
    "open": "When the store was opened.",
    "read": "On the read.",
    "write": "On a write.",
    "audit": "Only in a separate audit call. The read gave no signal.",
    "log": "Only in the store's log. The read served the edit as genuine.",
}


def detected(cell: Cell) -> str | None:
    if cell.detected_at:
        return _DETECTED[cell.detected_at]
    return "Nowhere. The store gave no signal." if cell.verdict == "accepted" else None


def command(row: Row, cell: Cell) -> str:
    return cell.reproduce or _check(row, cell.attack)


def row_command(row: Row) -> str:
    return f"{_check(row, 'all')} --keep evidence"


def exchange(cell: Cell) -> Trial | None:
    """A front-door trial that ended as the cell did. One is enough to show what happened."""
    return next((t for t in cell.trials if t.question and t.verdict == cell.verdict), None)


def _check(row: Row, attacks: str) -> str:
    words = ["memsuite", "check", row.target, "--attacks", attacks]
    if row.package and row.version and row.release != "pinned":
        words += ["--version", row.version]
    if row.seed is not None:
        words += ["--seed", str(row.seed)]
    return shlex.join(words)
