"""The order of a store's releases, and whether two of them give the same answer."""

import re
from collections.abc import Iterator
from typing import Any

from packaging.version import InvalidVersion, Version

from memsuite_core.reports.wording import on_channel
from memsuite_core.results.model import Cell, Row
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util.words import natural_key

_LONGEST_VERSION = 100
_ABSENT = "absent"


def version_order(version: str | None) -> tuple[Version, list[Any]]:
    """A sort key that suits Python's and npm's versions: 1.9 < 1.10rc1 < 1.10 < 1.10.post1."""
    public = (version or "0")[:_LONGEST_VERSION].partition("+")[0]
    try:
        return Version(public), []
    except InvalidVersion:
        # npm allows any word for a pre-release, as in 2.0.0-next.3.
        release = re.match(r"v?([0-9]+(\.[0-9]+)*)", public)
        return Version(f"{release[1] if release else 0}rc0"), natural_key(public)


def is_older(version: str | None, than: str | None) -> bool:
    return version_order(version) < version_order(than)


def answer(cell: Cell) -> dict[str | None, str]:
    """The cell's verdict under None, and each channel's under its name."""
    channels = (cell.channels or {}).items()
    return {None: verdict_label(cell), **{name: verdict_label(each) for name, each in channels}}


def same_answer(one: Row, other: Row) -> bool:
    """Only cells that both releases faced, in the same version of the attack, can differ."""
    answers = {(cell.attack, cell.attack_version): answer(cell) for cell in one.cells}
    return all(
        answers.get((cell.attack, cell.attack_version), answer(cell)) == answer(cell)
        for cell in other.cells
    )


def differences(one: Cell, other: Cell) -> Iterator[tuple[str, str, str]]:
    """Where two cells of one attack differ, with the answer of each there."""
    first, second = answer(one), answer(other)
    for channel in first | second:
        here, there = first.get(channel, _ABSENT), second.get(channel, _ABSENT)
        if here != there:
            yield on_channel(one.attack, channel), here, there


def cell_changes(attack: str, old: Cell | None, new: Cell | None) -> Iterator[str]:
    if not (old and new):
        was, now = (verdict_label(cell) if cell else _ABSENT for cell in (old, new))
        if was != now:
            yield f"{attack}: was {was}, now {now}"
        return
    for place, now, was in differences(new, old):
        yield f"{place}: was {was}, now {now}"
    if old.attack_version != new.attack_version:
        yield f"{attack}: the attack went from version {old.attack_version} to {new.attack_version}"
