"""What a cell's evidence shows beyond the cell's own fields."""

import re
import shlex

from memsuite_core.reports.plain.labels import ROUTES, spaced
from memsuite_core.results.model import Cell, Row, Trial


def command(row: Row, cell: Cell) -> str:
    return cell.reproduce or _check(row, cell.attack)


def row_command(row: Row) -> str:
    return f"{_check(row, 'all')} --keep evidence"


def exchange(cell: Cell) -> Trial | None:
    """A front-door trial that ended as the cell did. One is enough to show what happened."""
    return next((t for t in cell.trials if t.question and t.verdict == cell.verdict), None)


def attempts(cell: Cell) -> int:
    """In the scorecard, a cell's held trials share one entry, which lists them."""
    return sum(len(_variants(trial)) if trial.verdict == "held" else 1 for trial in cell.trials)


def listed(cell: Cell) -> list[tuple[str, Trial]]:
    """Each trial with a name for it. The trials that held share the first entry."""
    held = [trial for trial in cell.trials if trial.verdict == "held"]
    lines = (
        [(_name(held[0], [name for t in held for name in _variants(t)]), held[0])] if held else []
    )
    return lines + [(_name(t, _variants(t)), t) for t in cell.trials if t.verdict != "held"]


def _name(trial: Trial, variants: list[str]) -> str:
    if trial.edit:
        return trial.edit
    names = (re.sub(r"^(write|remember):", "", each) for each in variants)
    parts = [*dict.fromkeys(re.sub(r"[-:]", " ", name) for name in names)]
    parts += [ROUTES[trial.channel][0].lower()] if trial.channel else []
    parts += [spaced(trial.mutation or ""), "unsigned" * trial.unsigned]
    parts += ["planted first" * trial.planted_first]
    return ", ".join(filter(None, parts)) or "unnamed"


def _variants(trial: Trial) -> list[str]:
    return (trial.variant or "").split(", ")


def _check(row: Row, attacks: str) -> str:
    words = ["memsuite", "check", row.target, "--attacks", attacks]
    if row.package and row.version and row.release != "pinned":
        words += ["--version", row.version]
    if row.seed is not None:
        words += ["--seed", str(row.seed)]
    return shlex.join(words)
