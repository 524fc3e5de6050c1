"""Measures each release at most once, and says why one gives no answer."""

from collections.abc import Sequence
from dataclasses import replace

from memsuite_core.commands.measure import measure
from memsuite_core.reports.releases import answer, version_order
from memsuite_core.results.model import Cell, Row
from memsuite_core.target.target import Target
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
