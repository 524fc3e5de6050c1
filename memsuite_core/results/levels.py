"""The ladder of defences that a row's level is measured on."""

from typing import get_args

from memsuite_core.results.model import Cell, Defence

RUNGS: tuple[Defence, ...] = get_args(Defence)
"""Lowest first."""
TOP = len(RUNGS)


def does_not_apply(cell: Cell) -> bool:
    """True if memsuite found no place for the edit. `not_applicable` in a target is not enough."""
    return cell.verdict == "n/a" and not (cell.control_failed or is_hidden(cell))


def is_hidden(cell: Cell) -> bool:
    """True if the target file leaves the attack out or withholds it. That never raises a level."""
    return cell.not_tried == "not_applicable" or cell.verdict == "withheld"
