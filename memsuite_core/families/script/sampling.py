"""Which of an attack's cases a slow store gets."""

from collections import defaultdict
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
    """Samples the cases that need a store of their own. Kinds that the baseline lists all stay."""
    short = [case for case in cases if _writes(case) <= limits.FEWER_WRITES_IN_A_CASE]
    # The cuts of one call have one name.
    by_name = defaultdict[str, list[Case]](list)
    for case in short:
        if case.steps and not case.shares_a_store:
            by_name[case.name].append(case)
    needed = [n for n, (first, *_) in by_name.items() if first.is_essential or first is cases[0]]
    others = [name for name in by_name if name not in needed]
    chosen = [*needed, *spread(others, limits.FEWER_CASES - len(needed))]
    kept = {case for name in chosen for case in spread(by_name[name], limits.FEWER_CUTS)}
    kept |= {case for case in short if case.shares_a_store or not case.steps}
    return [case for case in cases if case in kept or is_listed(case.name, known)]


def _writes(case: Case) -> int:
    return sum(step.kind == "write" for step in case.steps)
