"""A bisection: compare the two ends, then follow each cell that differs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from memsuite_core.commands.bisect.measurements import Measurements
from memsuite_core.commands.bisect.search import Bisector, Transition
from memsuite_core.commands.bisect.span import Span
from memsuite_core.families.catalogue import select_attacks
from memsuite_core.install.releases import open_releases
from memsuite_core.install.requirements import require_selectable
from memsuite_core.results.model import Cell, Row
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.options import Options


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
