"""How a JavaScript checkout is built, and on which Node."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memsuite_core.init.node_project import NodeProject, Package
from memsuite_core.init.repository import relative, settings_of, text_of, up_to_root
from memsuite_core.target import node_range
from memsuite_core.target.settings import Setting

_SECONDS_TO_ANSWER = 10
_PNPM_BY_LOCK_FORMAT = {"5": "7", "6": "8"}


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
            if found := re.search(r"(?m)^\s*v?(\d+(\.\d+){0,2})\s*(#|$)", settings_of(each / name)):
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
    lock, is_locked = text_of(root.folder / locks[name]), name in locked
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
