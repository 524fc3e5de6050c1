"""What a table's rows can be narrowed by. Each name is also a key in the page's address."""

from collections.abc import Iterable
from dataclasses import dataclass

from memsuite_core.reports.plain.labels import spaced
from memsuite_core.reports.plain.marks import KINDS
from memsuite_core.results.model import WITHOUT_ATTACKER, Family
from memsuite_core.scorecard.tables.board import Board, Release

_PASSES: dict[str, tuple[Family, ...]] = {
    "rejected": ("at_rest",),
    "kept_out": ("front_door",),
    "held": WITHOUT_ATTACKER,
}
"""Each verdict that is a pass, and the families in which a row must have no fault to match it."""


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: dict[str, dict[str, str]]
    """The text for each value, under the title of its group."""


def level(release: Release) -> str:
    """The level as a filter's value. An unsettled level is "none", not 0."""
    return str(release.row.level) if release.assessment.has_level else "none"


def verdicts(release: Release, family: Family | None) -> dict[str, str]:
    """The row's verdicts and their finer kinds, in one family or, with None, in all."""
    shown = [each for each in release.tallies if family in (each, None)]
    found = {}
    for kind in (kind for each in shown for kind, _ in release.tallies[each].parts):
        if all(release.is_clean_in(each) for each in _PASSES.get(kind.name, ()) if each in shown):
            found[kind.verdict] = spaced(kind.verdict)
            found |= {kind.name: kind.label} if kind.qualifier else {}
    return found


def choices(board: Board, family: Family | None) -> list[Choice]:
    if family:
        releases = [each for group in board.groups(family).values() for each in group]
    else:
        releases = [store.current for store in board.stores]
    found = {name: text for each in releases for name, text in verdicts(each, family).items()}
    best_first = [n for kind in KINDS.values() for n in (kind.verdict, kind.name) if n in found]
    by_verdict = {
        "With no fault of its kind": {n: found[n] for n in best_first if n in _PASSES},
        "In at least one cell": {n: found[n] for n in best_first if n not in _PASSES},
    }
    return [
        Choice("language", "Language", _sorted(each.row.language for each in releases)),
        Choice("storage", "Storage", _sorted(each.row.stored_in for each in releases)),
        Choice("level", "Level", _sorted(map(level, releases))),
        Choice("verdict", "Verdict", by_verdict),
    ]


def _sorted(values: Iterable[str | None]) -> dict[str, dict[str, str]]:
    in_order = sorted(filter(None, values), key=lambda value: (value.casefold(), value))
    return {"": {each: each for each in in_order}}
