"""The ladder of defences that a row's level is measured on."""

from memsuite_core.results.model import Cell, Defence

RUNGS: dict[Defence, tuple[str, ...]] = {
    "mac": ("tamper", "forge", "rebuild", "strip"),
    "binding": ("reorder", "cross_replay", "rollback_replay", "metadata_tamper"),
    "chain": ("delete_middle",),
    "head": ("truncate", "snapshot_rollback", "erase_resurrect", "wipe", "launder"),
}
"""The edits that each rung needs, lowest first. They are frozen, so that levels stay comparable."""
LADDER = tuple(name for rung in RUNGS.values() for name in rung)
TOP = len(RUNGS)


def does_not_apply(cell: Cell) -> bool:
    """True if memsuite found no place for the edit. `not_applicable` in a target is not enough."""
    return cell.verdict == "n/a" and not (cell.control_failed or is_hidden(cell))


def is_hidden(cell: Cell) -> bool:
    """True if the target file leaves the attack out or withholds it. That never raises a level."""
    return cell.not_tried == "not_applicable" or cell.verdict == "withheld"
