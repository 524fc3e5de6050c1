"""Where the project is published. Every address follows from the repository's name."""

import re
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote, urlencode

from pydantic import AfterValidator

from memsuite_core.util.files.document import FileModel, FormatVersion

PLACEHOLDER = "org/memsuite"
_REPOSITORY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}/(?!\.\.?$)[A-Za-z0-9._-]{1,100}")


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

    def file(self, path: str) -> str:
        return f"{self.home}/blob/HEAD/{path}"

    def folder(self, path: str) -> str:
        return f"{self.home}/tree/HEAD/{quote(path)}"

    def new_issue(self, title: str, body: str) -> str:
        return f"{self.home}/issues/new?{urlencode({'title': title, 'body': body}, safe=':/,')}"
