"""Chooses the Node that a store is built and run with, and fetches it if this machine has none."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from packaging.specifiers import SpecifierSet

from memsuite_core.install import conda
from memsuite_core.install.projects import table
from memsuite_core.install.tools import Tools
from memsuite_core.target.node_range import alternatives
from memsuite_core.target.target import Target

_PROGRAMS = ("node", "npm", "npx", "corepack")
_CALLS_NODE = re.compile(rf"(^|[;&|(])\s*({'|'.join(_PROGRAMS)})(\s|$)")
# Releases with long-term support come first.
_MAJORS_BY_PREFERENCE = (*range(22, 60, 2), *range(20, 2, -2), *range(59, 3, -2))
_CHOICES_TO_TRY = 3


def wanted_node(target: Target) -> str | None:
    """The range of Node versions. None if the store needs no Node, or any on the path will do."""
    spec = target.spec
    commands = [*spec.build, *spec.setup, spec.command or ()]
    lines = (each if isinstance(each, str) else " ".join(each) for each in commands)
    called = {found[1] for line in lines for found in _CALLS_NODE.findall(line)}
    if spec.node or not called:
        return spec.node
    engines = table(target.folder_of("build") / "package.json", "engines") if spec.build else {}
    with suppress(ValueError):
        if alternatives(versions := str(engines.get("node"))):
            return versions
    return None if all(map(shutil.which, called)) else "*"


def link_node(target: Target, tools: Tools, versions: str, folder: Path) -> None:
    """Only Node's own programs go in `folder`, so that it hides nothing else on the path."""
    wanted = alternatives(versions)
    if not (programs := _installed(tools, wanted)):
        if not (choices := _choices(wanted)):
            raise target.problem("node", f"no release of Node fits '{versions}'. Try 22.")
        programs = conda.fetch(tools, "node", *choices)
    folder.mkdir()
    for name in _PROGRAMS:
        if (programs / name).exists():
            (folder / name).symlink_to(programs / name)


def _installed(tools: Tools, wanted: list[str]) -> Path | None:
    """Node itself says where it is, since the one on the path may be a version manager's."""
    question = "process.versions.node + ' ' + process.execPath"
    said = shutil.which("node") and tools.output_of("node", ["node", "-p", question])
    found = re.fullmatch(r"([0-9]+(?:\.[0-9]+)*) (.+)\n", said or "")
    if found and any(SpecifierSet(each).contains(found[1]) for each in wanted):
        programs = Path(found[2]).parent
        return programs if (programs / "npm").exists() else None
    return None


def _choices(wanted: list[str]) -> list[list[str]]:
    def has_release_in(major: int, specifier: str) -> bool:
        edges = [f"{major}.0.0", *re.findall(rf"(?<=>=){major}\.[0-9.]+", specifier)]
        return any(map(SpecifierSet(specifier).contains, edges))

    return [
        [f"nodejs {major}.*,{specifier}"]
        for major in _MAJORS_BY_PREFERENCE
        for specifier in wanted
        if has_release_in(major, specifier)
    ][:_CHOICES_TO_TRY]
