"""The binary search for the releases at which one cell changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Transition:
    """Two releases that answer differently, with none between them that can be judged."""

    older: str
    newer: str
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class Bisector:
    between: Callable[[str, str], Sequence[str]]
    """The releases strictly between two, oldest first."""
    finds_more: Callable[[str, str], bool]
    """Takes a closer look between two releases, and says whether `between` now has more."""
    answer: Callable[[str], object]
    """None where the cell cannot be judged."""

    def judged_ends(self, older: str, newer: str) -> tuple[str, str] | None:
        """The range's ends. One that cannot be judged is replaced by the nearest that can.

        If neither can be judged, the adapter is likely at fault, so no more releases are tried.
        """
        if self._is_judged(older) == self._is_judged(newer):
            return (older, newer) if self._is_judged(older) else None
        releases = [older, *self.between(older, newer), newer]
        first = next(filter(self._is_judged, releases))
        last = next(filter(self._is_judged, reversed(releases)))
        return None if first == last else (first, last)

    def steps(self, older: str, newer: str) -> list[Transition]:
        """Every change between two releases. A third answer between them means two changes."""
        if self.answer(older) == self.answer(newer):
            return []
        inner = self.between(older, newer)
        from_the_middle = sorted(range(len(inner)), key=lambda n: abs(2 * n + 1 - len(inner)))
        for release in (inner[n] for n in from_the_middle):
            if self._is_judged(release):
                return self.steps(older, release) + self.steps(release, newer)
        if self.finds_more(older, newer):
            return self.steps(older, newer)
        return [Transition(older, newer, tuple(inner))]

    def _is_judged(self, release: str) -> bool:
        return self.answer(release) is not None
