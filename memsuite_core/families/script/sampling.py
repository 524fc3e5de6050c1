"""Which of an attack's cases a slow store gets."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from memsuite_core.families.script.attack import Case
from memsuite_core.results.trial_kinds import is_listed
from memsuite_core.util import limits

Item = TypeVar("Item")


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many of the items, evenly apart."""
    if len(items) <= most:
        return list(items)
    return [items[(2 * n + 1) * len(items) // (2 * most)] for n in range(most)]


def fewer_cases(cases: Sequence[Case], known: Collection[str]) -> list[Case]:
    """Those that share their starts all stay. So does one of each kind that a baseline lists."""
    listed = {case.name: case for case in reversed(cases) if known and is_listed(case.name, known)}
    short = [case for case in cases if _writes(case) <= limits.FEWER_WRITES_IN_A_CASE]
    own = [case for case in short if case.steps and not case.shares_a_store]
    needed = [case for case in own if case.is_essential or case is cases[0]]
    others = [case for case in own if case not in needed]
    left_out = set(others) - set(spread(others, limits.FEWER_CASES - len(needed)))
    kept = set(short) - left_out | set(listed.values())
    return [case for case in cases if case in kept]


def _writes(case: Case) -> int:
    return sum(step.kind == "write" for step in case.steps)
