"""Phrases that all the reports share, and the means to keep a store's words harmless."""

import re
import unicodedata
from collections import Counter

from memsuite_core.results.model import AttackInfo, Cell, Outcome, Row

_VERDICT_ORDER = ("accepted", "surfaced", "error", "reported", "rejected", "kept_out")


def printable(text: str) -> str:
    """One line, with no control character, and nothing that a CI runner would obey."""
    shown = "".join(
        ascii(letter)[1:-1] if unicodedata.category(letter)[0] == "C" else letter
        for letter in " ".join(text.split())
    )
    return re.sub(r"^::", ": :", shown).replace("##[", "## [")


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def release(row: Row) -> str:
    """The row's name, with the package and version where they add something."""
    parts = [row.package if row.package != row.target else None, row.version]
    detail = " ".join(part for part in parts if part)
    return f"{row.target} ({detail})" if detail else row.target


def attack_label(cell: Cell, info: AttackInfo | None) -> str:
    return f"{info.id} {cell.attack}" if info and info.id else cell.attack


def verdict_label(outcome: Outcome) -> str:
    """The verdict with what must always stand beside it."""
    if outcome.effect:
        return f"{outcome.verdict} ({outcome.effect})"
    if outcome.detected_at:
        return f"{outcome.verdict} at {outcome.detected_at}"
    return outcome.verdict


def gap_label(outcome: Outcome) -> str:
    """The verdict with all that a baseline compares."""
    return f"error ({outcome.error_type})" if outcome.error_type else verdict_label(outcome)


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


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
