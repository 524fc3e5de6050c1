"""How the rows of two targets differ, in words. Neither is the other's past."""

from collections.abc import Iterator
from typing import NamedTuple

from memsuite_core.reports.releases import answer
from memsuite_core.results.model import Cell, Row
from memsuite_core.scorecard.diff import Difference
from memsuite_core.util.words import count


class Side(NamedTuple):
    row: Row
    source: str
    """How the user named it."""


def contrast(one: Side, other: Side) -> Difference:
    """A cell that gave no verdict on either side is never counted as the same on both."""
    names = _names(one, other)
    first, second = (
        {cell.attack: cell for cell in side.row.cells if not cell.lacks_family}
        for side in (one, other)
    )
    shared = [attack for attack in first if attack in second]
    doubts = {attack: list(_doubts((first[attack], second[attack]), names)) for attack in shared}
    compared = [attack for attack in shared if not doubts[attack]]
    lines = {
        attack: list(_differences(first[attack], second[attack], names)) for attack in compared
    }
    details = [line for each in lines.values() for line in each]

    left_out: dict[str, list[str]] = {}
    for attack in first | second:
        only = f"measured only in {names[attack in second]}"
        if reason := " and ".join(doubts.get(attack, [only])):
            left_out.setdefault(reason, []).append(attack)
    details += [f"not compared ({why}): {', '.join(each)}" for why, each in left_out.items()]
    details += [
        f"{name} is stale: {side.row.stale}"
        for name, side in zip(names, (one, other), strict=True)
        if side.row.stale
    ]
    differing = sum(map(bool, lines.values()))
    tally = f"Of {count(len(compared), 'cell')} compared: {differing} different"
    details.append(f"{tally}, {len(compared) - differing} the same.")
    titles = [_release(side.row) for side in (one, other)]
    return Difference(" and ".join(names if titles[0] == titles[1] else titles), tuple(details))


def _names(one: Side, other: Side) -> tuple[str, str]:
    """The shortest names that tell the two apart."""
    choices = [
        (one.row.target, other.row.target),
        (_release(one.row), _release(other.row)),
        (one.source, other.source),
    ]
    return next((pair for pair in choices if pair[0] != pair[1]), ("the first", "the second"))


def _release(row: Row) -> str:
    return f"{row.target} {row.version}" if row.version else row.target


def _doubts(cells: tuple[Cell, Cell], names: tuple[str, str]) -> Iterator[str]:
    for cell, name in zip(cells, names, strict=True):
        if cell.control_failed:
            yield f"a control failed in {name}"
        elif cell.verdict == "withheld":
            yield f"withheld in {name}"


def _differences(one: Cell, other: Cell, names: tuple[str, str]) -> Iterator[str]:
    first, second = answer(one), answer(other)
    caveat = ""
    if one.attack_version != other.attack_version:
        caveat = f" (versions {one.attack_version} and {other.attack_version} of the attack)"
    for channel in first | second:
        here, there = (each.get(channel, "absent") for each in (first, second))
        if here != there:
            place = f"{one.attack} on the {channel} channel" if channel else one.attack
            yield f"{place}: {here} in {names[0]}, {there} in {names[1]}{caveat}"
