"""Picks two rows, and says how they differ. `diff.py` compares a row with its own past."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memsuite_core.reports.releases import differences, version_order
from memsuite_core.results.model import Cell, Results, Row
from memsuite_core.scorecard.diff import Difference, release_name
from memsuite_core.util.errors import UsageError, suggest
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
    titles = [release_name(side.row) for side in (one, other)]
    return Difference(" and ".join(names if titles[0] == titles[1] else titles), tuple(details))


def _names(one: Side, other: Side) -> tuple[str, str]:
    """The shortest names that tell the two apart."""
    choices = [
        (one.row.target, other.row.target),
        (release_name(one.row), release_name(other.row)),
        (one.source, other.source),
    ]
    return next((pair for pair in choices if pair[0] != pair[1]), ("the first", "the second"))


def _doubts(cells: tuple[Cell, Cell], names: tuple[str, str]) -> Iterator[str]:
    for cell, name in zip(cells, names, strict=True):
        if cell.control_failed:
            yield f"a control failed in {name}"
        elif cell.verdict == "withheld":
            yield f"withheld in {name}"


def _differences(one: Cell, other: Cell, names: tuple[str, str]) -> Iterator[str]:
    caveat = ""
    if one.attack_version != other.attack_version:
        caveat = f" (versions {one.attack_version} and {other.attack_version} of the attack)"
    for place, here, there in differences(one, other):
        yield f"{place}: {here} in {names[0]}, {there} in {names[1]}{caveat}"


def only_target(results: Results) -> str | None:
    names = {row.target for row in results.rows}
    is_alone = len(names | {each.target for each in results.unmeasured}) == 1
    return names.pop() if names and is_alone else None


def pick_row(results: Results, file: Path, reference: str) -> Row:
    """The row of NAME@VERSION. For NAME alone, the pinned release, or else the newest."""
    name, _, version = reference.partition("@")
    rows = [row for row in results.rows if row.target == name]
    if not rows:
        hint = suggest(name, (row.target for row in results.rows))
        raise UsageError(f"{file}: there is no row of '{name}'. {hint}")
    chosen = [row for row in rows if not version or row.version == version]
    if not chosen:
        held = ", ".join(row.version or "one with no version" for row in rows)
        raise UsageError(f"{file}: there is no row of {name} {version}. It has: {held}.")
    return max(chosen, key=lambda row: (row.release == "pinned", version_order(row.version)))
