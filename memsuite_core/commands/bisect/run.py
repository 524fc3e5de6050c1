"""Measures each release at most once, and says why one gives no answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial

from memsuite_core.commands.bisect.search import Bisector, Span, Transition
from memsuite_core.commands.measure import measure
from memsuite_core.families.catalogue import select_attacks
from memsuite_core.install.releases import open_releases
from memsuite_core.install.requirements import require_selectable
from memsuite_core.reports.releases import answer, version_order
from memsuite_core.results.model import Cell, Row
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.options import Options


class Measurements:
    def __init__(self, target: Target, attacks: Sequence[str], options: Options) -> None:
        self.attacks = attacks
        """The attacks to run on the next release."""
        self.skipped: dict[str, dict[str, list[str]]] = {}
        """By release and then by reason: the attacks that could not be judged."""
        self._target = target
        self._options = options
        self._rows: dict[str, Row | str] = {}

    def row(self, release: str) -> Row | str:
        """The release's row, or the reason why it has none."""
        if release not in self._rows:
            self._options.progress(self._target.spec.name, f"measuring {release}")
            self._rows[release] = self._measure(release)
        return self._rows[release]

    def cell(self, attack: str, release: str) -> Cell | None:
        """The cell. If it cannot be judged, returns None and records the release as skipped."""
        row = self.row(release)
        found = row if isinstance(row, str) else _judged_cell(row, attack)
        if isinstance(found, Cell):
            return found
        attacks = self.skipped.setdefault(release, {}).setdefault(found, [])
        if attack not in attacks:
            attacks.append(attack)
        return None

    def answer(self, attack: str, release: str) -> dict[str | None, str] | None:
        cell = self.cell(attack, release)
        return answer(cell) if cell else None

    def _measure(self, release: str) -> Row | str:
        results = measure([(self._target, replace(self._options, version=release))], self.attacks)
        if not results.rows:
            return results.unmeasured[0].reason
        (row,) = results.rows
        if version_order(row.version) != version_order(release):
            return f"the store says that it is {row.version}, so this is not the release that ran."
        return row


def _judged_cell(row: Row, attack: str) -> Cell | str:
    cell = next((each for each in row.cells if each.attack == attack), None)
    if cell is None or cell.lacks_family:
        return "the adapter lacks a method that the attack needs."
    if cell.control_failed:
        reasons = (trial.reason for trial in cell.trials if trial.control_failed)
        return next(reasons, None) or "a control failed."
    if cell.error_type == "Timeout":  # a time-out may be the machine's fault
        return cell.reason or "it timed out."
    return cell


class Conclusion(IntEnum):
    """The command's exit code."""

    FOUND = 0
    NO_CHANGE = 1
    INCONCLUSIVE = 3


@dataclass(frozen=True)
class CellHistory:
    step: Transition
    before: Cell
    after: Cell


@dataclass(frozen=True)
class Bisection:
    oldest: str
    newest: str
    compared: Mapping[str, tuple[str, str] | None]
    """For each attack, the outermost releases at which it could be judged."""
    changes: Sequence[CellHistory]
    skipped: Mapping[str, Mapping[str, Sequence[str]]]
    """By release and then by reason: the attacks that could not be judged."""

    @property
    def conclusion(self) -> Conclusion:
        if self.changes:
            return Conclusion.FOUND
        return Conclusion.INCONCLUSIVE if self.skipped else Conclusion.NO_CHANGE


def bisect(
    target: Target, start: str, end: str, attack_names: Sequence[str], options: Options
) -> Bisection:
    attacks = [attack.name for attack in select_attacks(attack_names)]
    progress = partial(options.progress, target.spec.name)
    with open_releases(target, progress) as releases:
        span = Span(releases, start, end, progress)
        ends = span.oldest, span.newest
        for release in ends:
            require_selectable(target, release)
        measured = Measurements(target, attacks, options)
        attacks = _applicable(attacks, {release: measured.row(release) for release in ends})
        measured.attacks = [
            attack
            for attack in attacks
            if measured.answer(attack, span.oldest) != measured.answer(attack, span.newest)
        ]
        compared, changes = {}, []
        for attack in attacks:
            search = Bisector(span.between, span.finds_more, partial(measured.answer, attack))
            compared[attack] = judged = search.judged_ends(*ends)
            for step in search.steps(*judged) if judged else ():
                before, after = (measured.cell(attack, r) for r in (step.older, step.newer))
                assert before and after
                changes.append(CellHistory(step, before, after))
    return Bisection(*ends, compared, changes, measured.skipped)


def _applicable(attacks: Sequence[str], ends: Mapping[str, Row | str]) -> list[str]:
    """The attacks, except those of a family that the adapter has no methods for."""
    rows = [row for row in ends.values() if isinstance(row, Row)]
    if not rows:
        reasons = (f"{release}: {reason}" for release, reason in ends.items())
        raise UsageError("\n".join(["neither end of the range can be measured.", *reasons]))
    supported = {cell.attack for row in rows for cell in row.cells if not cell.lacks_family}
    return [attack for attack in attacks if attack in supported]
