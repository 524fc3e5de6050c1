"""A bisection in words. The answer comes last."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memsuite_core.commands.bisect.run import Bisection, CellHistory, Conclusion
from memsuite_core.commands.bisect.search import Transition
from memsuite_core.reports.releases import cell_changes, version_order
from memsuite_core.util.words import printable

_LONGEST_REASON = 400


def as_text(found: Bisection) -> str:
    by_step: dict[Transition, list[CellHistory]] = defaultdict(list)
    for change in sorted(found.changes, key=lambda each: version_order(each.step.newer)):
        by_step[change.step].append(change)
    paragraphs = [
        [*_skipped(found), *_not_compared(found)],
        *(_details(step, changes) for step, changes in by_step.items()),
        [_answer(step, changes) for step, changes in by_step.items()] or [_no_change(found)],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _skipped(found: Bisection) -> Iterator[str]:
    for release in sorted(found.skipped, key=version_order):
        reasons = found.skipped[release]
        for reason, attacks in reasons.items():
            yield printable(f"Skipped {release} for {', '.join(attacks)}: {_shortened(reason)}")


def _shortened(reason: str) -> str:
    """Keeps the start and the end, where an installer names the step and the cause."""
    line, half = " ".join(reason.split()).partition(" hint: ")[0], _LONGEST_REASON // 2
    return line if len(line) <= _LONGEST_REASON else f"{line[:half]} … {line[-half:]}"


def _not_compared(found: Bisection) -> Iterator[str]:
    by_ends = defaultdict(list)
    for attack, ends in found.compared.items():
        if ends != (found.oldest, found.newest):
            by_ends[ends].append(attack)
    for ends, attacks in by_ends.items():
        names = ", ".join(attacks)
        if ends:
            yield f"Compared only from {ends[0]} to {ends[1]}: {names}."
        else:
            yield f"Not compared, for want of two releases that can be judged: {names}."


def _details(step: Transition, changes: Sequence[CellHistory]) -> list[str]:
    lines = [
        line
        for change in changes
        for line in cell_changes(change.after.attack, change.before, change.after)
    ]
    lines.append(f"To see it: {changes[0].after.reproduce}")
    return [f"{step.older} to {step.newer}", *(f"  {printable(line)}" for line in lines)]


def _answer(step: Transition, changes: Sequence[CellHistory]) -> str:
    names = ", ".join(change.after.attack for change in changes)
    sentence = f"{names} changed between {step.older} and {step.newer}"
    if not step.skipped:
        return f"{sentence}."
    return f"{sentence}; the change may lie in what was skipped: {', '.join(step.skipped)}."


def _no_change(found: Bisection) -> str:
    if found.conclusion == Conclusion.NO_CHANGE:
        return f"No cell changed: {found.oldest} and {found.newest} give the same answers."
    return f"No conclusion: not every cell could be judged at {found.oldest} and {found.newest}."
