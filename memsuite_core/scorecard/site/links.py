"""The site's addresses, which follow from the repository's name, and the links to its cells."""

import re
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote, urlencode

from pydantic import AfterValidator

from memsuite_core.reports.plain.labels import verdict
from memsuite_core.results.model import Family
from memsuite_core.scorecard.tables.board import AttackColumn, Board, Release
from memsuite_core.util.files.document import FileModel, FormatVersion
from memsuite_core.util.words import printable

PLACEHOLDER = "org/memsuite"
_REPOSITORY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}/(?!\.\.?$)[A-Za-z0-9._-]{1,100}")
_LONGEST_VERSION = 60


def repository_name(text: str) -> str:
    if not _REPOSITORY.fullmatch(text) or text.endswith(".git"):
        raise ValueError(
            f"{text[:80]!r} is not a GitHub repository's name. "
            f"Write it as OWNER/NAME, such as {PLACEHOLDER}."
        )
    return text


class SiteSetting(FileModel):
    schema_version: FormatVersion = 1
    repository: Annotated[str, AfterValidator(repository_name)]


@dataclass(frozen=True)
class Addresses:
    repository: str = PLACEHOLDER

    @property
    def is_placeholder(self) -> bool:
        return self.repository == PLACEHOLDER

    @property
    def home(self) -> str:
        return f"https://github.com/{self.repository}"

    @property
    def site(self) -> str:
        """GitHub Pages serves a repository named after its host at that host's root."""
        owner, name = self.repository.split("/")
        host = f"{owner.lower()}.github.io"
        return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"

    @property
    def install(self) -> str:
        """On PyPI, the name `memsuite` belongs to an unrelated package."""
        return f"pip install git+{self.home}@v1"

    def install_guard(self, extra: str) -> str:
        return f'pip install "memsuite-guard[{extra}] @ git+{self.home}@v1#subdirectory=guard"'

    @property
    def private_report(self) -> str:
        return f"{self.home}/security/advisories/new"

    def file(self, path: str) -> str:
        return f"{self.home}/blob/HEAD/{path}"

    def folder(self, path: str) -> str:
        return f"{self.home}/tree/HEAD/{quote(path)}"

    def new_issue(self, title: str, body: str) -> str:
        return f"{self.home}/issues/new?{urlencode({'title': title, 'body': body}, safe=':/,')}"


def family_page(family: Family) -> str:
    return f"{family.replace('_', '-')}.html"


class Links:
    def __init__(self, board: Board, addresses: Addresses) -> None:
        self._releases = {store.slug: store.releases for store in board.stores}
        self._addresses = addresses

    def lasting_anchor(self, release: Release, attack: AttackColumn) -> str:
        """An anchor with no release in it, which leads to the latest release that has this cell."""
        return f"{release.store_slug}/{attack.slug}"

    def is_latest(self, release: Release, attack: AttackColumn) -> bool:
        measured = (r for r in self._releases[release.store_slug] if attack.info.name in r.cells)
        return release is next(measured)

    def anchor(self, release: Release, attack: AttackColumn) -> str:
        is_latest = self.is_latest(release, attack)
        return self.lasting_anchor(release, attack) if is_latest else release.anchor(attack)

    def cell(self, release: Release, attack: AttackColumn) -> str:
        """The cell's address, relative to the site's root."""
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
