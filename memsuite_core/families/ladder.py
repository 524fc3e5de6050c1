"""The attacks that a level rests on."""

from collections.abc import Sequence
from functools import cache
from typing import get_args

from memsuite_core.families.at_rest.api import AtRestAttack
from memsuite_core.families.catalogue import all_attacks, select_attacks
from memsuite_core.results.levels import Level, Rungs, level
from memsuite_core.results.model import Cell, Defence, Row

_DEFENCES: tuple[Defence, ...] = get_args(Defence)
TOP = len(_DEFENCES)


@cache
def rungs() -> Rungs:
    """The ladder is the set `standard`, which is frozen, so every release needs the same cells."""
    attacks = select_attacks(["standard"])
    return tuple(
        tuple(attack.name for attack in attacks if attack.stopped_by == defence)
        for defence in _DEFENCES
    )


def level_of(cells: Sequence[Cell], *, with_audit: bool) -> Level | None:
    outside = _edits_outside_the_ladder()
    others: list[list[str]] = [[] for _ in _DEFENCES]
    for cell in cells:
        if attack := outside.get(cell.attack):
            others[_lowest_rung(attack, cell, with_audit)].append(cell.attack)
    return level(cells, rungs(), others, with_audit=with_audit)


def with_levels(row: Row) -> Row:
    """To be called whenever a row's cells change."""
    found = {
        "level": level_of(row.cells, with_audit=False),
        "audit_level": level_of(row.cells, with_audit=True),
    }
    return row.model_copy(update={key: each and each.reached for key, each in found.items()})


@cache
def _edits_outside_the_ladder() -> dict[str, AtRestAttack]:
    on_it = {name for rung in rungs() for name in rung}
    return {a.name: a for a in all_attacks() if isinstance(a, AtRestAttack) and a.name not in on_it}


def _lowest_rung(attack: AtRestAttack, cell: Cell, with_audit: bool) -> int:
    """The lowest rung among the cell's edits that got through; the first, if it lists none."""
    variants = [t.variant for t in cell.trials if t.variant and t.got_through(with_audit)]
    return min((_DEFENCES.index(attack.rung_of(variant)) for variant in variants), default=0)
