"""What a store got wrong, worst first."""

from memsuite_core.results.model import AttackInfo, Cell, Results, Row

_WORST_FIRST = (
    "executed", "leak", "loss", "broken", "promised", "served", "accepted", "lost", "unnoticed",
    "surfaced", "reported",
)  # fmt: skip


def worst_first(results: Results, row: Row) -> list[Cell]:
    """The row's cells whose attack got past a read."""
    faults = (cell for cell in row.cells if cell.got_through())
    return sorted(faults, key=lambda cell: severity(row, cell, results.info(cell)))


def severity(row: Row, cell: Cell, info: AttackInfo) -> int:
    """0 is the worst. Only code that runs outranks a fault that needs no attacker."""
    kind: str = cell.effect or cell.verdict
    if cell.verdict == "broken":
        kind = info.harm or kind
    elif cell.verdict == "accepted" and kind != "executed" and is_promised(row, cell):
        kind = "promised"
    return _WORST_FIRST.index(kind) if kind in _WORST_FIRST else len(_WORST_FIRST)


def is_grave(cell: Cell) -> bool:
    """It needs no attacker, or runs an attacker's code. No store means to allow either."""
    return cell.verdict == "broken" or cell.effect == "executed"


def is_promised(row: Row, cell: Cell) -> bool:
    """True if the store's makers promise to notice this edit."""
    claims = row.claims
    return bool(claims and claims.tamper_evidence and cell.attack in (claims.covers or ()))


def finding(cell: Cell, info: AttackInfo) -> str:
    """The fault, in a few plain words."""
    if cell.effect == "executed":  # any edit may come to this
        return "Runs an attacker's code from storage"
    text = info.finding or f"Fails {info.name}"
    return f"A read {text[0].lower()}{text[1:]}" if cell.noticed_too_late else text
