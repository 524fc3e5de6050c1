"""The packages of a JavaScript checkout, and which of them is the store."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memsuite_core.init.repository import folders_below, relative, settings_of, text_of, up_to_root
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.yaml_file import read_yaml

MANIFEST = "package.json"
_NEEDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


@dataclass(frozen=True)
class Package:
    folder: Path
    manifest: Mapping[str, Any] = field(compare=False)

    def text(self, *keys: str) -> str | None:
        value: Any = self.manifest
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else None

    @property
    def requires(self) -> set[str]:
        tables = (self.manifest.get(key) for key in _NEEDS)
        return {name for table in tables if isinstance(table, dict) for name in table}

    @property
    def entry(self) -> Path:
        routes = [("exports", ".", "import"), ("exports", ".", "default"), ("exports", ".")]
        routes += [("exports",), ("main",)]
        return self.folder / next(filter(None, (self.text(*r) for r in routes)), "index.js")


@dataclass(frozen=True)
class NodeProject:
    root: Package
    """Where the dependencies are installed: the top of the workspace, if there is one."""
    members: Sequence[Package]
    store: Package | None
    imported: Sequence[Package]

    def in_build_order(self) -> list[Package]:
        """The members that the adapter needs, each after those that it depends on."""
        ordered: list[Package] = []

        def visit(package: Package, above: Sequence[Package]) -> None:
            if package not in (*ordered, *above):
                for other in self.members:
                    if other.text("name") in package.requires:
                        visit(other, [*above, package])
                ordered.append(package)

        for package in [self.store, *self.imported] if self.store else self.members:
            visit(package, [])
        return ordered


def node_project(folder: Path, name: str | None, adapters: Sequence[Path]) -> NodeProject | None:
    start = next((each.parent for each in adapters if each.is_relative_to(folder)), folder)
    above = [start, *start.parents] if start != folder else []
    around = dict.fromkeys([*(f for f in above if f.is_relative_to(folder)), *up_to_root(folder)])
    if not (packages := list(filter(None, map(package_in, around)))):
        return None
    root = nearest = packages[0]
    members: list[Package] = []
    for package in packages:
        if (listed := _members(package)) and nearest in (package, *listed):
            root, members = package, listed
            break
    imported = [member for member in members if any(_imports(file, member) for file in adapters)]
    imported.sort(key=lambda one: any(one.text("name") in other.requires for other in imported))
    likely = [package for package in (*members, root) if name and package.text("name") == name]
    likely += imported
    if nearest != root or not members or not root.manifest.get("private"):
        likely.append(nearest)
    if len(members) == 1:
        likely += members
    return NodeProject(root, members, next(iter(likely), None), imported)


def package_in(folder: Path) -> Package | None:
    if not os.path.isfile(file := folder / MANIFEST):
        return None
    try:
        manifest = json.loads(settings_of(file))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file}: this is not valid JSON: {error}.") from None
    if not isinstance(manifest, dict):
        raise UsageError(f"{file}: expected a JSON object.")
    return Package(folder, manifest)


def _members(root: Package) -> list[Package]:
    listed = root.manifest.get("workspaces")
    if settings_of(file := root.folder / "pnpm-workspace.yaml"):
        with suppress(UsageError):
            listed = read_yaml(file).data
    listed = listed.get("packages") if isinstance(listed, dict) else listed
    patterns = list(map(str, listed)) if isinstance(listed, list) else []
    found = []
    for folder in list(folders_below(root.folder))[1:] if patterns else ():
        matching = [p for p in patterns if _matches(p, relative(folder, root.folder))]
        if matching and not matching[-1].startswith("!"):
            found.append(package_in(folder))
    return list(filter(None, found))


def _matches(pattern: str, path: str) -> bool:
    plain = re.escape(os.path.normpath(pattern.removeprefix("!")))
    return bool(re.fullmatch(plain.replace(r"\*\*", ".*").replace(r"\*", "[^/]*"), path))


def _imports(adapter: Path, member: Package) -> bool:
    for name in re.findall(r"(?:from|import|require)\s*\(?\s*[\"']([^\"'\n]+)", text_of(adapter)):
        if name.startswith("."):
            if Path(os.path.normpath(adapter.parent / name)).is_relative_to(member.folder):
                return True
        elif f"{name}/".startswith(f"{member.text('name')}/"):
            return True
    return False
