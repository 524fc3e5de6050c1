"""The order of a store's releases, and whether two of them give the same answer."""

import re
from collections.abc import Iterator
from typing import Any

from packaging.version import InvalidVersion, Version

from memsuite_core.results.model import Cell, Row
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util.words import natural_key

_LONGEST_VERSION = 100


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


def cell_changes(attack: str, old: Cell | None, new: Cell | None) -> Iterator[str]:
    before, after = (answer(cell) if cell else {} for cell in (old, new))
    for channel in (after | before) if old and new else [None]:
        was, now = (each.get(channel, "absent") for each in (before, after))
        if was != now:
            place = f"{attack} on the {channel} channel" if channel else attack
            yield f"{place}: was {was}, now {now}"
    if old and new and old.attack_version != new.attack_version:
        yield f"{attack}: the attack went from version {old.attack_version} to {new.attack_version}"
