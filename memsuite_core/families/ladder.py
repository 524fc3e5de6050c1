"""Works out a row's level: how far up the ladder of defences its store was seen to get."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from memsuite_core.families.at_rest.api import AtRestAttack
from memsuite_core.families.catalogue import all_attacks, select_attacks
from memsuite_core.results.levels import RUNGS, TOP, does_not_apply, is_hidden
from memsuite_core.results.model import Cell, Defence, Row


class _Level(NamedTuple):
    reached: int | None
    missed: tuple[str, ...] = ()
    is_floor: bool = False


@cache
def ladder() -> dict[Defence, tuple[str, ...]]:
    """The edits that each rung needs. The set `standard` is frozen, so levels stay comparable."""
    edits = select_attacks(["standard"])
    return {rung: tuple(edit.name for edit in edits if edit.stopped_by == rung) for rung in RUNGS}


def with_levels(row: Row) -> Row:
    """Fills in the row's level fields. Call it whenever a row's cells change."""
    on_read, audited = (_level(row.cells, with_audit) for with_audit in (False, True))
    update = {
        "level": on_read.reached,
        "level_missed": on_read.missed,
        "level_is_floor": on_read.is_floor,
        "audit_level": audited.reached,
        "audit_level_is_floor": audited.is_floor,
    }
    return row.model_copy(update=update)


def _level(cells: Sequence[Cell], with_audit: bool) -> _Level:
    """A rung needs each of its own edits to be noticed. Any other edit can only stop the climb."""
    by_name = {cell.attack: cell for cell in cells}
    others = [cell for cell in by_name.values() if cell.attack in _edits_outside_the_ladder()]
    on_it = {name for names in ladder().values() for name in names}
    has_verdict = any(cell.noticed or cell.landed for cell in cells if cell.attack in on_it)
    if not has_verdict and not any(cell.landed for cell in others):
        return _Level(None)
    for reached, (defence, names) in enumerate(ladder().items()):
        own = [by_name.get(name) for name in names]
        further = [cell for cell in others if _lowest_rung(cell, with_audit) == defence]
        measured = [*filter(None, own), *further]
        if missed := tuple(cell.attack for cell in measured if cell.got_through(with_audit)):
            return _Level(reached, missed)
        counted = [cell for cell in own if not (cell and does_not_apply(cell))]
        counted += [cell for cell in further if is_hidden(cell)]
        if not counted or not all(cell and cell.noticed for cell in counted):
            return _Level(reached, is_floor=True)
    return _Level(TOP)


@cache
def _edits_outside_the_ladder() -> dict[str, AtRestAttack]:
    edits = (attack for attack in all_attacks() if isinstance(attack, AtRestAttack))
    return {edit.name: edit for edit in edits if "standard" not in edit.sets}


def _lowest_rung(cell: Cell, with_audit: bool) -> Defence:
    """The lowest rung among the cell's trials that got through. With none, the first rung."""
    attack = _edits_outside_the_ladder()[cell.attack]
    through = [trial for trial in cell.trials if trial.got_through(with_audit)]
    rungs = [t.rung or attack.rung_of(t.variant) for t in through if t.variant]
    return min(rungs, key=RUNGS.index, default="mac")
