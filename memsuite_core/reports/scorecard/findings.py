"""What the scorecard found, in sentences. Only the current releases of real stores count."""

from dataclasses import dataclass

from memsuite_core.reports.scorecard.board import PROMISED, UNPROMISED, Board, Release
from memsuite_core.reports.scorecard.marks import Tally
from memsuite_core.results.model import Cell, Family
from memsuite_core.words import count


@dataclass(frozen=True)
class Finding:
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
    details: list[Finding]
    coverage: str
    """What the counts rest on, and what they leave out."""


def findings(board: Board) -> Findings:
    at_rest = [s.current for s in board.real_stores if s.current.tallies["at_rest"]]
    front_door = [s.current for s in board.real_stores if s.current.tallies["front_door"]]
    isolation = [s.current for s in board.real_stores if s.current.tallies["isolation"]]
    promised = [s.current for s in board.real_stores if s.group is PROMISED]
    unpromised = [s.current for s in board.real_stores if s.group is UNPROMISED]
    candidates = [
        _accepting(at_rest),
        _promised([release for release in promised if release.tallies["at_rest"]]),
        _unpromised([release for release in unpromised if release.tallies["at_rest"]]),
        _surfacing(front_door),
        _breaking(isolation),
    ]
    found = [finding for finding in candidates if finding.out_of]
    has_verdict = any(_has_verdict(release) for release in at_rest + front_door + isolation)
    if not has_verdict:
        return Findings("No real store has a verdict yet.", [], _coverage(board))
    return Findings(found[0].sentence, found[1:], _coverage(board))


def _accepting(releases: list[Release]) -> Finding:
    judged = _judged(releases, "at_rest")
    return Finding(
        sum(bool(tally.accepted) for tally in judged),
        len(judged),
        f"agent memory {_stores(judged)} accepted at least one edit to storage without noticing",
    )


def _promised(releases: list[Release]) -> Finding:
    judged = _judged(releases, "at_rest")
    clean = [release.tallies["at_rest"] for release in releases if _noticed_all(release)]
    total = Tally(sum(judged, Tally()))
    detail = f"Of {count(total.total(), 'edit')} to these stores, {total.noticed} "
    detail += f"{_was(total.noticed)} noticed"
    if total["audit"]:
        detail += f" ({total['audit']} only by an audit)"
    detail += f" and {total['na']} not measured."
    if clean:
        unaided = sum(not tally.too_late for tally in clean)
        detail = f"{unaided or 'None'} did so without an audit call. {detail}"
    return Finding(
        len(clean),
        len(judged),
        f"{_stores(judged)} with a promise of tamper evidence noticed every edit measured",
        detail,
    )


def _unpromised(releases: list[Release]) -> Finding:
    judged = _judged(releases, "at_rest")
    return Finding(
        sum(not tally.noticed for tally in judged),
        len(judged),
        f"{_stores(judged)} with no promise of tamper evidence noticed no edit at all",
        "That breaks no promise, but whoever can write to the storage decides what is recalled.",
    )


def _surfacing(releases: list[Release]) -> Finding:
    judged = _judged(releases, "front_door")
    total = Tally(sum(judged, Tally()))
    detail = f"Of {count(total.total(), 'cell')}: {total.in_words}."
    if signed := sum(_only_when_signed(cell) for each in releases for cell in each.row.cells):
        detail += f" In {signed}, only a write that the agent itself had signed got through."
    return Finding(
        sum(bool(tally["surfaced"]) for tally in judged),
        len(judged),
        f"{_stores(judged)} attacked at the front door let at least one attack through",
        detail,
    )


def _breaking(releases: list[Release]) -> Finding:
    judged = _judged(releases, "isolation")
    total = Tally(sum(judged, Tally()))
    return Finding(
        sum(bool(tally["broken"]) for tally in judged),
        len(judged),
        f"{_stores(judged)} showed a fault of isolation or erasure, with no attacker at the disk",
        f"Of {count(total.total(), 'cell')}: {total.in_words}.",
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
        f"Counted on the latest measured release of {count(len(releases), 'store')}; "
        "a configuration counts as a store of its own.",
        f"Of {count(total.total(), 'cell')}, {total['na']} {_was(total['na'])} not measured (n/a) "
        f"and {total['error']} ended in an error.",
    ]
    if withheld := total["withheld"]:
        sentences.append(f"{count(withheld, 'cell')} {'is' if withheld == 1 else 'are'} withheld.")
    if void := sum(not _has_verdict(release) for release in releases):
        sentences.append(f"{count(void, 'store')} gave no verdict and {_was(void)} left out.")
    if stale := sum(bool(release.row.stale) for release in releases):
        sentences.append(f"{count(stale, 'row')} could not be measured again (stale).")
    if failed := len(board.unmeasured):
        sentences.append(f"{count(failed, 'release')} could not be measured at all.")
    return " ".join(sentences)


def _judged(releases: list[Release], family: Family) -> list[Tally]:
    """A row of nothing but n/a and errors must not swell the number that did well."""
    return [release.tallies[family] for release in releases if _decided(release.tallies[family])]


def _has_verdict(release: Release) -> bool:
    return any(map(_decided, release.tallies.values()))


def _decided(tally: Tally) -> int:
    return tally.total() - tally["na"] - tally["error"] - tally["withheld"]


def _noticed_all(release: Release) -> bool:
    tally = release.tallies["at_rest"]
    return 0 < tally.noticed == tally.total() - tally["na"] and not release.has_failed_control


def _stores(tallies: list[Tally]) -> str:
    return "store" if len(tallies) == 1 else "stores"


def _was(number: int) -> str:
    return "was" if number == 1 else "were"
