"""What to install for a Python store, and which distribution it is."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from memsuite_core.init.python_project import (
    Project,
    imported_by,
    is_workspace,
    project_in,
    projects_around,
    with_siblings,
)
from memsuite_core.init.repository import relative
from memsuite_core.install.requirements import parse
from memsuite_core.target.settings import Setting

_MOST_NAMED = 8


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


def choices(folder: Path) -> str:
    """The sentence that asks which of the checkout's projects is the store, if it has any."""
    paths = [_requirement(project, folder) for project in projects_around(folder)]
    flags = ", ".join(f"--install {path}" for path in paths[:_MOST_NAMED])
    return f"If the store is a project of this checkout, name it: {flags}." if paths else ""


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
