"""The packages of a JavaScript checkout: which is the store, and how it is built."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from memsuite_core.init.repository import folders_below, relative, up_to_root
from memsuite_core.install.projects import table_in
from memsuite_core.target import node_range
from memsuite_core.target.settings import Setting
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.text import searchable_text, settings_text
from memsuite_core.util.files.yaml_file import read_yaml

MANIFEST = "package.json"
_NEEDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_SECONDS_TO_ANSWER = 10
_PNPM_BY_LOCK_FORMAT = {"5": "7", "6": "8"}


@dataclass(frozen=True)
class Package:
    folder: Path
    manifest: Mapping[str, Any] = field(compare=False)

    def text(self, *keys: str) -> str | None:
        value = table_in(self.manifest, *keys[:-1]).get(keys[-1])
        return value if isinstance(value, str) else None

    @property
    def requires(self) -> set[str]:
        return {name for key in _NEEDS for name in table_in(self.manifest, key)}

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
        manifest = json.loads(settings_text(file))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file}: this is not valid JSON: {error}.") from None
    if not isinstance(manifest, dict):
        raise UsageError(f"{file}: expected a JSON object.")
    return Package(folder, manifest)


def _members(root: Package) -> list[Package]:
    listed = root.manifest.get("workspaces")
    if settings_text(file := root.folder / "pnpm-workspace.yaml"):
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
    for name in re.findall(
        r"(?:from|import|require)\s*\(?\s*[\"']([^\"'\n]+)", searchable_text(adapter)
    ):
        if name.startswith("."):
            if Path(os.path.normpath(adapter.parent / name)).is_relative_to(member.folder):
                return True
        elif f"{name}/".startswith(f"{member.text('name')}/"):
            return True
    return False


class _Manager(NamedTuple):
    program: str
    install: str
    grounds: str


def build_setting(project: NodeProject, folder: Path) -> Setting | None:
    """None for plain JavaScript with no dependencies, which runs as it is."""
    root, manager = project.root, _manager(project.root)
    built = [package for package in project.in_build_order() if package.text("scripts", "build")]
    if root.text("scripts", "build") and (not built or not project.store):
        built = [root]
    if not (built or project.members or root.requires):
        return None

    def inside(package: Package, words: str) -> str:
        path = relative(package.folder, folder)
        command = f"{manager.program} {words}"
        return command if path == "." else f"cd {shlex.quote(path)} && {command}"

    commands = [inside(root, manager.install), *(inside(each, "run build") for each in built)]
    return Setting("build", commands, manager.grounds)


def node_setting(project: NodeProject | None, folder: Path) -> Setting | None:
    return next(_node_versions(project, folder), None)


def _node_versions(project: NodeProject | None, folder: Path) -> Iterator[Setting]:
    """The maintainers' own version comes first, since a build may need more than `engines`."""
    packages = [each for each in (project.store, project.root) if each] if project else []
    for each in [*(package.folder for package in packages), *up_to_root(folder)]:
        for name in (".nvmrc", ".node-version"):
            if found := re.search(
                r"(?m)^\s*v?(\d+(\.\d+){0,2})\s*(#|$)", settings_text(each / name)
            ):
                # Not every patch release can be fetched.
                version = f"^{found[1]}" if "." in found[1] else found[1]
                yield Setting("node", version, f"from {name}")
    for package in packages:
        if re.search(r"\d", wanted := (package.text("engines", "node") or "").strip()):
            with suppress(ValueError):
                node_range.alternatives(wanted)
                yield Setting("node", wanted, "from engines in package.json")
    with suppress(OSError, subprocess.SubprocessError):
        said = subprocess.check_output(["node", "--version"], text=True, timeout=_SECONDS_TO_ANSWER)
        if found := re.match(r"v(\d+)\.", said):
            yield Setting("node", found[1], "the one on this machine, so that CI has it too")


def _manager(root: Package) -> _Manager:
    """Node comes with npm alone, so npx fetches the others."""
    named = re.match(r"(\w+)@(\d[\w.-]*)", root.text("packageManager") or "")
    name, version = (named[1], named[2]) if named else (None, None)
    locks = {"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock"}
    if (root.folder / "npm-shrinkwrap.json").exists():
        locks["npm"] = "npm-shrinkwrap.json"
    locked = [each for each, file in locks.items() if (root.folder / file).exists()]
    if name not in locks:
        usual = "pnpm" if (root.folder / "pnpm-workspace.yaml").exists() else "npm"
        name, version = next(iter(locked), usual), None
    assert name
    lock, is_locked = searchable_text(root.folder / locks[name]), name in locked
    grounds = f"from package.json and {locks[name]}" if is_locked else "from package.json"
    if name == "npm":
        return _Manager("npm", "ci" if is_locked else "install", grounds)
    install = "install --frozen-lockfile" if is_locked else "install"
    if name == "pnpm":
        form = re.match(r"lockfileVersion: '?(\d+)", lock)
        version = version or _PNPM_BY_LOCK_FORMAT.get(form[1] if form else "", "10")
        return _Manager(f"npx --yes pnpm@{version}", install, grounds)
    version = version or ("4" if "__metadata:" in lock else "1")
    if version.partition(".")[0] == "1":
        return _Manager(f"npx --yes yarn@{version}", install, grounds)
    # Plain `node` cannot load what Plug'n'Play installs.
    yarn = f"YARN_NODE_LINKER=node-modules npx --yes --package @yarnpkg/cli-dist@{version} yarn"
    return _Manager(yarn, "install --immutable" if is_locked else "install", grounds)
