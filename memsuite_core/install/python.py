"""Chooses the Python that a store is installed into, and fetches it if this machine has none."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from memsuite_core.install import conda
from memsuite_core.install.tools import Tools
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError

# Older Pythons have wheels for more packages, so 3.11 comes first, and then newer ones.
_MINORS_BY_PREFERENCE = (*range(11, 30), 10, 9, 8)
_CHOICES_TO_TRY = 3
_RELEASE = r"3\.(\d+)(\.\d+)?"


def find_python(target: Target, tools: Tools, allowed: SpecifierSet) -> str:
    """A program, or a request that uv may download. The key `python` overrides `allowed`."""
    spec = target.spec
    wanted = _as_specifier(spec.python) if spec.python else allowed
    own_fits = wanted is not None and wanted.contains("{}.{}.{}".format(*sys.version_info))
    if own_fits and not spec.python_probe:
        return sys.executable
    installed = [sys.executable] * own_fits + _installed(tools, spec.python, wanted)

    def works(python: str) -> bool:
        return tools.output_of("python", [python, "-I", "-c", spec.python_probe or ""]) is not None

    if found := next(filter(works, installed), None):
        return found
    if spec.python_probe and installed:
        raise target.problem(
            "python_probe",
            f"no installed Python can run this: {spec.python_probe}. Install one that can "
            "(Debian's, or `uv python install`) and put it on the path.",
        )
    if wanted is not None and (choices := _choices(wanted)) and not os.environ.get("UV_OFFLINE"):
        try:
            return str(conda.fetch(tools, "python", *choices) / "python")
        except UsageError as error:
            tools.progress(f"{error}\nAsking uv for it instead.")
    return spec.python or str(allowed)


def python_demanded(complaint: str) -> SpecifierSet | None:
    """What uv says that a package requires, when it cannot install it for that reason."""
    pattern = r"does not satisfy Python((?:,? ?[<>=!~]=?\d[\d.*]*(?<!\.))+)"
    found = re.search(pattern, complaint)
    return _as_specifier(found[1]) if found else None


def _as_specifier(request: str) -> SpecifierSet | None:
    """None for a request that only uv knows, such as a path or pypy."""
    with suppress(InvalidSpecifier):
        return SpecifierSet(f"=={request}.*" if re.fullmatch(_RELEASE, request) else request)
    return None


def _installed(tools: Tools, request: str | None, wanted: SpecifierSet | None) -> list[str]:
    options = ["--only-installed", "--output-format=json", *filter(None, [request])]
    listed = json.loads(tools.uv("python", "python", "list", *options))
    versions = {str(tools.folder_for("python") / each["path"]): each["version"] for each in listed}
    if not wanted:
        return list(versions)
    pyenv = Path(os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv"))
    versions |= {str(p): p.parts[-3] for p in sorted(pyenv.glob("versions/*/bin/python"))}
    releases = {python: re.fullmatch(_RELEASE, version) for python, version in versions.items()}
    return [
        python
        for minor in _MINORS_BY_PREFERENCE
        for python, release in releases.items()
        if release and int(release[1]) == minor and wanted.contains(release[0])
    ]


def _choices(wanted: SpecifierSet) -> list[list[str]]:
    """For each minor release that fits, its patch releases that do."""
    choices = []
    for minor in _MINORS_BY_PREFERENCE:
        if patches := [patch for patch in range(100) if wanted.contains(f"3.{minor}.{patch}")]:
            beyond = f"3.{minor + 1}.0a0" if patches[-1] == 99 else f"3.{minor}.{patches[-1] + 1}"
            choices.append([f"python >=3.{minor}.{patches[0]},<{beyond}"])
    return choices[:_CHOICES_TO_TRY]
