"""Finds the seal of each item that a session returned, with failed calls allowed for."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from memsuite_guard.heads.interface import ARRIVING, HELD, LEAVING, Entry

_Trail = tuple["_Trail", Sequence[Entry]] | None


def align(
    entries: Sequence[Entry],
    digests: Sequence[bytes],
    vouches: Callable[[Entry, bytes], bool],
    *,
    may_end_early: bool = False,
) -> list[Entry] | None:
    """An entry for each item, or None if no honest run leaves these items.

    It follows every outcome that fits so far, since a failed batch may repeat its neighbours.
    """
    trails: dict[int, _Trail] = {0: None}  # By the number of items that each accounts for.
    for outcomes in _outcomes(entries):
        if may_end_early and len(digests) in trails:
            break
        trails = {
            start + len(run): (trail, run)
            for start, trail in trails.items()
            for run in outcomes
            if start + len(run) <= len(digests)
            and all(map(vouches, run, digests[start : start + len(run)]))
        }
    if len(digests) not in trails:
        return None
    runs, trail = [], trails[len(digests)]
    while trail:
        trail, run = trail
        runs.append(run)
    return [entry for run in reversed(runs) for entry in run]


def _outcomes(entries: Sequence[Entry]) -> Iterator[list[list[Entry]]]:
    """In order, what the store may have: a held item, or those before or after a failed call."""
    for _, group in groupby(entries, lambda e: e.note if e.state != HELD and e.note else e.name):
        run = list(group)
        if run[0].state == HELD:
            yield [run]
        else:
            yield [[e for e in run if e.state == state] for state in (LEAVING, ARRIVING)]
