"""The Python projects of a checkout: which of them is the store, and what to install for it."""

import ast
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from memsuite_core.init.repository import folders_below, relative
from memsuite_core.install.projects import table_in
from memsuite_core.install.requirements import parse, same_package
from memsuite_core.install.roots import repository_of
from memsuite_core.target.settings import Setting
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.text import searchable_text, settings_text

_MOST_NAMED = 8
_SETUP_NAMES = {"setup.cfg": r"(?m)^name\s*=\s*([\w.-]+)", "setup.py": r"\bname=[\"']([\w.-]+)"}


@dataclass(frozen=True)
class Project:
    folder: Path
    name: str | None
    requires: frozenset[str]

    def is_called(self, name: str) -> bool:
        return same_package(self.name or "", name)

    def needs(self, other: "Project") -> bool:
        return canonicalize_name(other.name or "") in self.requires


def project_in(folder: Path) -> Project | None:
    """None if there is no project: a pyproject.toml may only configure tools or a workspace."""
    data = _pyproject(folder)
    own, poetry = table_in(data, "project"), table_in(data, "tool", "poetry")
    found = (
        re.search(pattern, searchable_text(folder / file)) for file, pattern in _SETUP_NAMES.items()
    )
    names = [own.get("name"), poetry.get("name"), *(match[1] for match in found if match)]
    name = next((each for each in names if isinstance(each, str)), None)
    if not name and not os.path.isfile(folder / "setup.py"):
        return None
    listed = own["dependencies"] if isinstance(own.get("dependencies"), list) else []
    named = (parse(str(entry)) for entry in [*listed, *table_in(poetry, "dependencies")])
    return Project(folder, name, frozenset(canonicalize_name(r.name) for r in named if r))


def is_workspace(folder: Path) -> bool:
    return bool(table_in(_pyproject(folder), "tool", "uv", "workspace"))


def projects_around(folder: Path) -> list[Project]:
    """All the checkout's projects, with the folder's own first."""
    found = [project_in(folder)]
    for other in folders_below(repository_of(folder)):
        with suppress(UsageError):  # a template, or a test's broken fixture
            found.append(project_in(other))
    return list(dict.fromkeys(filter(None, found)))


def with_siblings(chosen: Iterable[Project], projects: Sequence[Project]) -> list[Project]:
    """These projects, and the others in the checkout that they depend on."""
    found = list(chosen)
    for project in found:
        found += [other for other in projects if project.needs(other) and other not in found]
    return found


def imported_by(adapter: Path, projects: Sequence[Project]) -> list[Project]:
    """The projects that the adapter imports. The store, which no other needs, comes first."""
    found = []
    for module in _imports(adapter, set()):
        is_beside = _depth(adapter.parent, module) > 0
        # Several projects may share a namespace, so the longest match decides.
        depths = {
            project: max(_depth(project.folder / top, module) for top in ("", "src", "python"))
            for project in projects
            if not (is_beside and project.folder == adapter.parent) or project.is_called(module[0])
        }
        if any(depths.values()):
            found.append(max(depths, key=lambda project: depths[project]))
    found = list(dict.fromkeys(found))
    return sorted(found, key=lambda one: any(other.needs(one) for other in found))


def _imports(file: Path, seen: set[Path]) -> Iterator[list[str]]:
    """What the file imports, itself or through the files beside it."""
    seen.add(file)
    try:
        nodes = list(ast.walk(ast.parse(searchable_text(file))))
    except (SyntaxError, ValueError, RecursionError):
        return
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and not node.level:
            names += [f"{node.module}.{each.name}" for each in node.names]
    for module in (name.split(".") for name in names):
        yield module
        if (beside := file.with_name(f"{module[0]}.py")) not in seen and os.path.isfile(beside):
            yield from _imports(beside, seen)


def _depth(folder: Path, module: Sequence[str]) -> int:
    """How many parts of the dotted name lead to code in this folder."""
    for length in range(len(module), 0, -1):
        path = folder.joinpath(*module[:length])
        if os.path.isfile(f"{path}.py") or os.path.isfile(path / "__init__.py"):
            return length
    return 0


def _pyproject(folder: Path) -> dict[str, Any]:
    file = folder / "pyproject.toml"
    try:
        return tomllib.loads(settings_text(file))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file}: this is not valid TOML: {error}.") from None


def identity(
    folder: Path, package: str | None, install: Sequence[str] | None, adapter: Path | None = None
) -> list[Setting]:
    """The settings `package` and `install`. None stands for what the user left open."""
    install_guess = package_guess = None
    if install is None:
        chosen, install_guess = _own_projects(folder, package, adapter)
        install = [_requirement(project, folder) for project in chosen]
        if package and not install:
            install, install_guess = [package], "the newest release; pin it with ==VERSION"
    if not package and install:
        package, package_guess = name_in(folder, install[0]), "the first thing installed"
    settings = [
        Setting("package", package, package_guess),
        Setting("install", list(install), install_guess),
    ]
    return [setting for setting in settings if setting.value]


def name_in(folder: Path, requirement: str) -> str | None:
    if requirement.endswith(".whl"):
        with suppress(InvalidWheelFilename):
            return parse_wheel_filename(Path(requirement).name)[0]
    if project := _local(folder, requirement):
        return project.name
    named = parse(requirement)
    return named.name if named and not os.path.isfile(folder / requirement) else None


def installed_projects(folder: Path, install: Sequence[str]) -> list[Project]:
    named = [project for entry in install if (project := _local(folder, entry))]
    return with_siblings(named, projects_around(folder)) if named else []


def holding(folder: Path, module: str, install: Sequence[str]) -> list[str]:
    """How to install each project of the checkout that has this module, and is not installed."""

    def has_it(project: Project) -> bool:
        patterns = (f"{depth}{module}{end}" for depth in ("", "*/") for end in (".py", "/**/*.py"))
        files = (file for pattern in patterns for file in project.folder.glob(pattern))
        return project.is_called(module) or any(files)

    installed = installed_projects(folder, install)
    found = [each for each in projects_around(folder) if each not in installed and has_it(each)]
    return [_requirement(project, folder) for project in found[:_MOST_NAMED]]


def _own_projects(
    folder: Path, package: str | None, adapter: Path | None
) -> tuple[list[Project], str]:
    projects = projects_around(folder)
    imported = imported_by(adapter, projects) if adapter else []
    if package and (named := [project for project in projects if project.is_called(package)]):
        return list(dict.fromkeys([named[0], *imported])), "it is that package's project"
    if imported and not package:
        return imported, "the adapter imports it"
    here = project_in(folder)
    below = [each for each in projects if each != here and each.folder.is_relative_to(folder)]
    # Among several projects, only an adapter can show which is the store.
    is_open = is_workspace(folder) if adapter else bool(below)
    if here and not is_open and not (package and here.name):
        return [here], "this folder is a Python project"
    if package:
        return [], ""
    holding = [each for each in below if adapter and adapter.is_relative_to(each.folder)]
    return holding[-1:], "the adapter lies in it"


def _local(folder: Path, requirement: str) -> Project | None:
    path = requirement.removeprefix("-e ").partition("[")[0].strip()
    return project_in((folder / path).resolve()) if os.path.isdir(folder / path) else None


def _requirement(project: Project, folder: Path) -> str:
    path = relative(project.folder, folder)
    return path if path.startswith(".") or "/" in path else f"./{path}"
