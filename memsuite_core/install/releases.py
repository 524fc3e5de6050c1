"""Which releases of a store there are: from its index, through uv, or from `releases_command`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from memsuite_core.install import requirements
from memsuite_core.install.python import find_python
from memsuite_core.install.tools import Tools
from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.lazy import cached_property
from memsuite_core.util.processes.workspace import Workspace

_INDEX_SWITCHES = ("--no-index", "--offline", "--native-tls")
_INDEX_OPTIONS = (
    "-i", "--index-url", "--extra-index-url", "--index", "--default-index", "-f", "--find-links",
    "--index-strategy", "--keyring-provider", "--exclude-newer", "--allow-insecure-host",
    "--trusted-host",
)  # fmt: skip
_NOTHING_FITS = "No solution found"
_NO_SUCH_RELEASE = re.compile(r"there\s+(is|are)\s+no\s+versions?\s+of|was\s+not\s+found\s+in")
_PIN = re.compile(r"([\w.-]+)(?:==|<=|>=)(\d[\w.!+]*\w|\d)")


class Releases(ABC):
    @abstractmethod
    def exists(self, version: str) -> bool:
        """True if the release is listed, even if it will not install."""

    @abstractmethod
    def newest(self) -> str: ...

    @abstractmethod
    def around(self, older: str, newer: str, with_prereleases: bool) -> list[str]:
        """The releases between the two, and perhaps others. A narrower range may show more."""


@contextmanager
def open_releases(target: Target, progress: Callable[[str], None]) -> Iterator[Releases]:
    spec = target.spec
    if not (spec.releases_command or requirements.installs_package(target)):
        if requirements.has_version_placeholder(target):
            raise target.problem(
                "releases_command", "bisect needs a command that prints every version. Add one."
            )
        raise target.problem(
            "install",
            "bisect has no releases to choose from. It needs `package` with an entry of that name "
            "under `install`, in place of a path; or {version} in `setup`, and `releases_command`.",
        )
    with Workspace() as workspace:
        tools = Tools(target, workspace, progress)
        yield _Printed(target, tools) if spec.releases_command else _OnIndex(target, tools)


class _Printed(Releases):
    def __init__(self, target: Target, tools: Tools) -> None:
        self._target = target
        self._tools = tools
        self._all = self._versions("releases_command", target.spec.releases_command)

    def exists(self, version: str) -> bool:
        return version in self._all

    def newest(self) -> str:
        return self._versions("newest_command", requirements.newest_command(self._target))[-1]

    def around(self, older: str, newer: str, with_prereleases: bool) -> list[str]:
        return self._all

    def _versions(self, key: str, command: str | None) -> list[str]:
        """One a line, or a list as npm prints it."""
        printed = self._tools.shell(key, command or "", {})
        words = re.findall(r"[^\s,\[\]'\"]+", printed)
        for word in words or [""]:
            if not (re.fullmatch(VERSION_PATTERN, word) and re.search(r"\d", word)):
                raise self._target.problem(
                    key, f"it printed {word[:80]!r}. Have it print versions, and nothing else."
                )
        return words


class _OnIndex(Releases):
    """uv has no command that lists releases, so it is asked for the newest below the last one.

    That way the indexes, credentials and settings are the very ones that an install uses.
    """

    def __init__(self, target: Target, tools: Tools) -> None:
        self._target = target
        self._tools = tools
        self._wanted = tools.scratch / "wanted.in"
        self._package = canonicalize_name(target.spec.package or "")

    def exists(self, version: str) -> bool:
        try:
            said = self._resolve(f"=={Version(version)}")
        except InvalidVersion:
            return False
        return not (_NOTHING_FITS in said and _NO_SUCH_RELEASE.search(said))

    def newest(self) -> str:
        cap = self._target.spec.newest
        said = self._resolve(f"<={cap}" if cap else "", "--no-cache")
        if _NOTHING_FITS in said or not (found := self._named_in(said)):
            raise UsageError(f"no release of {self._package} can be 'latest'. {said}")
        return str(found[0])

    def around(self, older: str, newer: str, with_prereleases: bool) -> list[str]:
        lowest, found = Version(older), [Version(newer)]
        options = ["--prerelease", "allow" if with_prereleases else "disallow"]
        while True:
            # Under PEP 440, > and < would pass over the post- and pre-releases of their bounds.
            said = self._resolve(f">={lowest},!={lowest},<={found[-1]},!={found[-1]}", *options)
            # Where nothing fits, uv names what it passed over: yanked, or for another Python.
            named = [each for each in self._named_in(said) if lowest < each < found[-1]]
            if not named:
                return list(map(str, found[1:]))
            found.append(max(named))

    def _resolve(self, specifier: str, *options: str) -> str:
        """The pin that uv chose, or its account of why it could choose none."""
        self._wanted.write_text(f"{self._package}{specifier}")
        quiet = ["--no-deps", "--no-header", "--no-annotate", "--resolution", "highest"]
        arguments = ["-p", self._python, *quiet, *_index_options(self._target), *options]
        try:
            return self._tools.uv("install", "pip", "compile", *arguments, self._wanted)
        except UsageError as error:
            # Some versions of uv open the release that they chose, and fail if it is broken.
            if _NOTHING_FITS in str(error) or self._named_in(str(error)):
                return str(error)
            raise

    @cached_property
    def _python(self) -> str:
        return find_python(self._target, self._tools, SpecifierSet())

    def _named_in(self, text: str) -> list[Version]:
        found = []
        for name, version in _PIN.findall(text):
            if canonicalize_name(name) == self._package:
                with suppress(InvalidVersion):
                    found.append(Version(version))
        return found


def _index_options(target: Target) -> list[str]:
    """The options under `install` that say where releases come from."""
    entries = target.spec.install or ()
    words = [word for entry in entries for word in requirements.words_of_entry(entry)]
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before in _INDEX_OPTIONS or word.partition("=")[0] in _INDEX_OPTIONS + _INDEX_SWITCHES
    ]
