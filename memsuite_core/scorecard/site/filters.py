"""What a table's rows can be narrowed by. Each name is also a key in the page's address."""

from collections.abc import Iterable
from dataclasses import dataclass

from memsuite_core.results.model import Family
from memsuite_core.scorecard.site.words import spaced
from memsuite_core.scorecard.tables.board import Board, Release
from memsuite_core.scorecard.tables.marks import KINDS


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: dict[str, str]


def level(release: Release) -> str:
    """The level as a filter's value. An unsettled level is "none", not 0."""
    return str(release.row.level) if release.assessment.has_level else "none"


def verdicts(release: Release, family: Family | None) -> dict[str, str]:
    """The row's verdicts and their finer kinds, in one family or, with None, in all."""
    found = {}
    for each, tally in release.tallies.items():
        for kind, _ in tally.parts if family in (each, None) else ():
            found[kind.verdict] = spaced(kind.verdict)
            found |= {kind.name: kind.label} if kind.qualifier else {}
    return found


def choices(board: Board, family: Family | None) -> list[Choice]:
    if family:
        releases = [each for group in board.groups(family).values() for each in group]
    else:
        releases = [store.current for store in board.stores]
    found = {name: text for each in releases for name, text in verdicts(each, family).items()}
    best_first = (name for kind in KINDS.values() for name in (kind.verdict, kind.name))
    return [
        Choice("language", "Language", _sorted(each.row.language for each in releases)),
        Choice("storage", "Storage", _sorted(each.row.stored_in for each in releases)),
        Choice("level", "Level", _sorted(map(level, releases))),
        Choice("verdict", "Verdict", {name: found[name] for name in best_first if name in found}),
    ]


def _sorted(values: Iterable[str | None]) -> dict[str, str]:
    return {each: each for each in sorted(filter(None, values), key=lambda v: (v.casefold(), v))}
