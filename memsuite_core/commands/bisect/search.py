"""The releases between two versions, and the search among them for one cell's changes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from memsuite_core.install.releases import Releases
from memsuite_core.install.requirements import LATEST
from memsuite_core.reports.releases import is_older, version_order
from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.util.errors import UsageError
from memsuite_core.util.lazy import cached_property
from memsuite_core.util.words import count


class Span:
    def __init__(
        self, releases: Releases, start: str, end: str, progress: Callable[[str], None]
    ) -> None:
        self._releases = releases
        self._progress = progress
        start, end = self._existing("--from", start), self._existing("--to", end)
        if version_order(start) == version_order(end):
            raise UsageError(f"--from and --to are both {start}. Name two different releases.")
        if is_older(end, start):
            progress(f"{end} is the older release, so the search starts there")
        self.oldest, self.newest = sorted((start, end), key=version_order)
        self._has_prereleases = _is_prerelease(start) or _is_prerelease(end)

    def between(self, older: str, newer: str) -> list[str]:
        return sorted((v for v in self._known if _is_between(older, v, newer)), key=version_order)

    def finds_more(self, older: str, newer: str) -> bool:
        """Lists each gap again, since uv names a yanked release only if it finds no other."""
        gaps = pairwise([older, *self.between(older, newer), newer])
        found = {version for gap in gaps for version in self._listed(*gap)}
        self._known.update(found)
        return bool(found)

    @cached_property
    def _known(self) -> set[str]:
        self._progress("listing the releases")
        found = self._listed(self.oldest, self.newest)
        self._progress(f"{count(len(found), 'release')} between {self.oldest} and {self.newest}")
        return found

    def _listed(self, older: str, newer: str) -> set[str]:
        return {
            version
            for version in self._releases.around(older, newer, self._has_prereleases)
            if _is_between(older, version, newer)
            and (self._has_prereleases or not _is_prerelease(version))
        }

    def _existing(self, flag: str, version: str) -> str:
        if not re.fullmatch(VERSION_PATTERN, version):
            raise UsageError(f"{flag}: {version!r} is not a version such as 1.4.2, or 'latest'.")
        if version == LATEST:
            return self._releases.newest()
        if not self._releases.exists(version):
            raise UsageError(
                f"{flag}: no release {version} was found. Check the number, and the index settings."
            )
        return version


def _is_between(older: str, version: str, newer: str) -> bool:
    return is_older(older, version) and is_older(version, newer)


def _is_prerelease(version: str) -> bool:
    return version_order(version)[0].is_prerelease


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
