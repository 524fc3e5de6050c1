"""What the scorecard found, in sentences.

They count packages, so that one with many configurations weighs no more than any other. Only the
current releases of real stores count.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from memsuite_core.reports.plain.marks import Tally
from memsuite_core.results.model import Cell, Family
from memsuite_core.scorecard.tables.board import Board, Release
from memsuite_core.util.words import count

Configurations = list[Release]
"""One package: the current release of each of its configurations."""
_FAULTS: dict[Family, str] = {
    "isolation": "showed a fault of isolation or erasure, with no attacker at the disk",
    "durability": "lost records or stopped working after a crash, a full disk or an odd text",
    "records": "saved, updated or deleted a single record wrongly",
}


@dataclass(frozen=True)
class Headline:
    number: int
    out_of: int
    statement: str
    detail: str = ""

    @property
    def figure(self) -> str:
        return f"{self.number} of {self.out_of}"

    @property
    def sentence(self) -> str:
        return f"{self.figure} {self.statement}."


@dataclass(frozen=True)
class Findings:
    headline: str
    details: list[Headline]
    coverage: str
    """What the counts rest on, and what they leave out."""


def findings(board: Board) -> Findings:
    by_name: dict[str, Configurations] = defaultdict(list)
    for store in board.real_stores:
        by_name[store.current.row.package or store.name].append(store.current)
    packages = _having(list(by_name.values()), _has_verdict)
    if not packages:
        return Findings("No real store has a verdict yet.", [], _coverage(board))
    promising = _having(packages, lambda each: each.assessment.promise != "none")
    levelled = _having(packages, lambda each: each.assessment.has_level)
    faults = [_faults(packages, family) for family in _FAULTS]
    details = [*faults, _levels(levelled), _promises(promising), _surfacing(packages)]
    headline = _headline(packages, levelled)
    return Findings(headline, [each for each in details if each.out_of], _coverage(board))


def _headline(packages: list[Configurations], levelled: list[Configurations]) -> str:
    faulty = len(_having(packages, lambda each: bool(each.assessment.faults)))
    text = f"Of the {count(len(packages), 'agent memory package')} on this roster, "
    text += f"{faulty or 'none'} showed a fault with no attacker"
    if not levelled:
        return f"{text}."
    noticing = sum(_best_level(package) > 0 for package in levelled)
    return f"{text}, and {noticing or 'none'} noticed every changed or forged record."


def _promises(packages: list[Configurations]) -> Headline:
    promises = [{each.assessment.promise for each in package} for package in packages]
    kept = [each for each in promises if each <= {"kept", "kept_by_audit"}]
    broken = sum("broken" in each for each in promises)
    parts = {
        "kept it only through a separate audit call": sum("kept_by_audit" in p for p in kept),
        "accepted an edit that the promise covers": broken,
        "could not be settled": len(packages) - len(kept) - broken,
    }
    sentences = [f"{number} {words}." for words, number in parts.items() if number]
    return Headline(
        len(kept),
        len(packages),
        f"{_packages(packages)} that promise to notice edits kept that promise",
        " ".join([*sentences, "An edit outside a promise breaks none."]),
    )


def _levels(packages: list[Configurations]) -> Headline:
    reached = Counter(map(_best_level, packages))
    parts = [f"{reached[level]} at level {level}" for level in sorted(reached, reverse=True)]
    detail = f"That is {', '.join(parts)}, each by its best configuration."
    audited = _having(packages, lambda r: (r.row.audit_level or 0) > (r.row.level or 0))
    if audited:
        detail += f" With an audit call, {len(audited)} would stand higher."
    return Headline(
        len(packages) - reached[0],
        len(packages),
        f"{_packages(packages)} whose storage was edited reached level 1, where a read notices a "
        "changed or forged record",
        detail,
    )


def _faults(packages: list[Configurations], family: Family) -> Headline:
    judged = _judged(packages, family)
    return Headline(
        len(_having(judged, lambda each: bool(each.tallies[family]["broken"]))),
        len(judged),
        f"{_packages(judged)} {_FAULTS[family]}",
        _cells(judged, family),
    )


def _surfacing(packages: list[Configurations]) -> Headline:
    judged = _judged(packages, "front_door")
    detail = _cells(judged, "front_door")
    cells = (cell for package in judged for each in package for cell in each.row.cells)
    if signed := sum(map(_only_when_signed, cells)):
        detail += (
            f" In {signed} of those cells, only a write that the agent had signed got through."
        )
    return Headline(
        len(_having(judged, lambda each: bool(each.tallies["front_door"]["surfaced"]))),
        len(judged),
        f"{_packages(judged)} attacked at the front door let at least one attack through",
        detail,
    )


def _only_when_signed(cell: Cell) -> bool:
    through = {
        name: o.verdict for name, o in (cell.channels or {}).items() if o.verdict != "kept_out"
    }
    return through == {"agent_laundered": "surfaced"}


def _coverage(board: Board) -> str:
    releases = [store.current for store in board.real_stores]
    total = Tally.of(cell for release in releases for cell in release.row.cells)
    sentences = [
        "The roster is a choice of packages that run with no API key, not a sample of the field.",
        f"Counted on the latest measured release of {count(len(releases), 'configuration')}; "
        "a package counts once, however many it has.",
        f"Of {count(total.total(), 'cell')}, {total['na']} {_was(total['na'])} not measured (n/a) "
        f"and {total['error']} ended in an error.",
    ]
    if withheld := total["withheld"]:
        sentences.append(f"{count(withheld, 'cell')} {'is' if withheld == 1 else 'are'} withheld.")
    if void := sum(not _has_verdict(release) for release in releases):
        sentences.append(f"{count(void, 'row')} gave no verdict and {_was(void)} left out.")
    if stale := sum(bool(release.row.stale) for release in releases):
        sentences.append(f"{count(stale, 'row')} could not be measured again (stale).")
    if failed := len(board.unmeasured):
        sentences.append(f"{count(failed, 'release')} could not be measured at all.")
    return " ".join(sentences)


def _having(
    packages: list[Configurations], counts: Callable[[Release], bool]
) -> list[Configurations]:
    """Each package with only the configurations that count, if it has any."""
    return [kept for package in packages if (kept := list(filter(counts, package)))]


def _judged(packages: list[Configurations], family: Family) -> list[Configurations]:
    """The packages with a verdict in this family. Only n/a and errors must not count as a pass."""
    return _having(packages, lambda each: _is_decided(each.tallies[family]))


def _cells(packages: list[Configurations], family: Family) -> str:
    total = Tally(sum((each.tallies[family] for package in packages for each in package), Tally()))
    return f"Of {count(total.total(), 'cell')}: {total.in_words}."


def _best_level(package: Configurations) -> int:
    return max(each.row.level or 0 for each in package)


def _has_verdict(release: Release) -> bool:
    return any(map(_is_decided, release.tallies.values()))


def _is_decided(tally: Tally) -> bool:
    return tally.total() > tally["na"] + tally["error"] + tally["withheld"]


def _packages(packages: list[Configurations]) -> str:
    return "package" if len(packages) == 1 else "packages"


def _was(number: int) -> str:
    return "was" if number == 1 else "were"
