"""The order of a store's releases, and whether two of them give the same answer."""

import re

from memsuite_core.reports.wording import verdict_label
from memsuite_core.results.model import Cell, Row

_STAGES = {"dev": -4, "a": -3, "alpha": -3, "b": -2, "beta": -2, "post": 1}
_CANDIDATE, _FINAL = -1, 0


def version_order(version: str | None) -> tuple[list[int], list[tuple[int, int]]]:
    """A sort key that suits Python's and npm's versions: 1.9 < 1.10rc1 < 1.10 < 1.10.post1."""
    public = (version or "").lower().removeprefix("v").partition("+")[0]
    release = re.split(r"[^0-9.]", public)[0]
    numbers = [int(part[:30]) for part in release.split(".") if part]
    while numbers and not numbers[-1]:
        numbers.pop()
    stages = [
        (_STAGES.get(word, _CANDIDATE), int(number or 0))
        for word, number in re.findall(r"([a-z]+)[.-]?([0-9]{0,30})", public[len(release) :])
    ]
    return numbers, [*stages, (_FINAL, 0)]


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
