"""A row's level: how far up the ladder of defences its store was seen to get."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memsuite_core.results.model import Cell

Rungs = Sequence[Sequence[str]]
"""The names of attacks, for each rung from the lowest up."""


class Level(NamedTuple):
    reached: int
    missed: tuple[str, ...] = ()
    """The attacks that got through, and count against the next rung."""
    is_floor: bool = False
    """Only a want of verdicts keeps it from the next rung, so the store may deserve more."""


def level(cells: Iterable[Cell], rungs: Rungs, others: Rungs, *, with_audit: bool) -> Level | None:
    """A rung needs a verdict on each of its `rungs` attacks. Its `others` can only stop the climb.

    None where no edit has a verdict that bears on the level.
    """
    by_name = {cell.attack: cell for cell in cells}
    needed = [[by_name.get(name) for name in rung] for rung in rungs]
    against = [[by_name[name] for name in rung] for rung in others]
    has_verdict = any(cell and (cell.noticed or cell.landed) for rung in needed for cell in rung)
    if not has_verdict and not any(cell.landed for rung in against for cell in rung):
        return None
    for reached, (own, further) in enumerate(zip(needed, against, strict=True)):
        measured = [*filter(None, own), *further]
        if missed := tuple(cell.attack for cell in measured if cell.got_through(with_audit)):
            return Level(reached, missed)
        counted = [cell for cell in own if not (cell and does_not_apply(cell))]
        counted += [cell for cell in further if _is_kept_from_view(cell)]
        if not counted or not all(cell and cell.noticed for cell in counted):
            return Level(reached, is_floor=True)
    return Level(len(rungs))


def does_not_apply(cell: Cell) -> bool:
    """The store has no place for the edit. A target's own word for that is not enough."""
    return cell.verdict == "n/a" and not (cell.control_failed or _is_kept_from_view(cell))


def _is_kept_from_view(cell: Cell) -> bool:
    """Hiding an attack that would get through must never raise a level."""
    return cell.not_tried == "not_applicable" or cell.verdict == "withheld"
