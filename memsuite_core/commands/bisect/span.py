"""The releases from one version to another, in order."""

import re
from collections.abc import Callable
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
