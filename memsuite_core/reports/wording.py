"""Phrases that all the reports share."""

from collections import Counter

from memsuite_core.results.model import AttackInfo, Cell, Row
from memsuite_core.words import count

_VERDICT_ORDER = ("accepted", "surfaced", "error", "reported", "rejected", "kept_out")


def release(row: Row) -> str:
    """The row's name, with the package and version where they add something."""
    parts = [row.package if row.package != row.target else None, row.version]
    detail = " ".join(part for part in parts if part)
    return f"{row.target} ({detail})" if detail else row.target


def attack_label(cell: Cell, info: AttackInfo | None) -> str:
    return f"{info.id} {cell.attack}" if info and info.id else cell.attack


def headline(row: Row) -> str:
    """Counts what was not measured too, so that leaving things out cannot look like a pass."""
    counts = Counter[str](cell.verdict for cell in row.cells)
    parts = [f"{counts[verdict]} {verdict}" for verdict in _VERDICT_ORDER if counts[verdict]]
    if audit_only := sum(c.verdict == "reported" and c.detected_at == "audit" for c in row.cells):
        parts[parts.index(f"{counts['reported']} reported")] += f" ({audit_only} only by an audit)"
    parts.append(f"{counts['n/a']} not measured (n/a)")
    text = f"Of {count(len(row.cells), 'attack')}: {', '.join(parts)}."
    if row.unassigned_fields:
        text += f" Stored fields with no role in the layout: {', '.join(row.unassigned_fields)}."
    return text
