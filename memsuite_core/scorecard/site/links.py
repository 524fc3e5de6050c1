"""The address of a cell, and of its correction."""

from memsuite_core.results.model import Family
from memsuite_core.scorecard.site.addresses import Addresses
from memsuite_core.scorecard.site.words import verdict
from memsuite_core.scorecard.tables.board import AttackColumn, Board, Release
from memsuite_core.util.words import printable

_LONGEST_VERSION = 60


def family_page(family: Family) -> str:
    return f"{family.replace('_', '-')}.html"


class Links:
    def __init__(self, board: Board, addresses: Addresses) -> None:
        self._releases = {store.slug: store.releases for store in board.stores}
        self._addresses = addresses

    def lasting_anchor(self, release: Release, attack: AttackColumn) -> str:
        """It names no release, and so leads to the latest that faced the attack."""
        return f"{release.store_slug}/{attack.slug}"

    def is_latest(self, release: Release, attack: AttackColumn) -> bool:
        faced = (r for r in self._releases[release.store_slug] if attack.info.name in r.cells)
        return release is next(faced)

    def anchor(self, release: Release, attack: AttackColumn) -> str:
        is_latest = self.is_latest(release, attack)
        return self.lasting_anchor(release, attack) if is_latest else release.anchor(attack)

    def cell(self, release: Release, attack: AttackColumn) -> str:
        """From the site's root."""
        return f"stores/{release.store_slug}.html#{self.anchor(release, attack)}"

    def correction(self, release: Release, attack: AttackColumn) -> str:
        store, name = release.row.target, attack.info.name
        version = printable(release.version)[:_LONGEST_VERSION]
        lines = [
            f"Store: {store}",
            f"Release: {version}",
            f"Cell: {name}, {verdict(release.cells[name])}",
            f"{self._addresses.site}stores/{release.store_slug}.html#{release.anchor(attack)}",
            "",
            "This issue is public. A new finding goes to the store's makers in private first.",
            "",
            "What is wrong:",
        ]
        return self._addresses.new_issue(f"Correction: {store} {version}, {name}", "\n".join(lines))
