"""The closing control of lanes: a store's complaint counts only if it also makes it alone.

A lock or port that it holds for a moment passes the opening control, and fails a trial by chance.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from memsuite_core.families.lanes.side_by_side import Interference
from memsuite_core.families.texts import shape

Job = TypeVar("Job")
Result = TypeVar("Result")

_PATH = re.compile(r"\S*/\S*")  # each lane has folders of its own


@dataclass(frozen=True)
class Run(Generic[Result]):
    result: Result
    complaints: frozenset[str]
    """All that the store refused, raised or reported on the way."""

    def by_shape(self) -> dict[str, str]:
        return {shape(_PATH.sub("", words)): words for words in sorted(self.complaints)}


def require_same_alone(
    taken: Iterable[tuple[Job, Run[Result]]],
    play_alone: Callable[[Job], Run[Result]],
    outcome: Callable[[Result], Hashable],
) -> None:
    """Plays again each job with a complaint that was not yet heard alone. Raises Interference."""
    confirmed: set[str] = set()
    for job, run in taken:
        said = run.by_shape()
        if said.keys() <= confirmed:
            continue
        again = play_alone(job)
        confirmed.update(again.by_shape())
        doubted = [words for each, words in said.items() if each not in confirmed]
        # Words may differ by chance, as for a random byte. The outcome may not.
        if doubted and outcome(again.result) != outcome(run.result):
            raise Interference(f"only beside another, the store said: {doubted[0]}")
