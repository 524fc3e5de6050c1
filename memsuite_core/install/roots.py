"""Which folders an install may read. They are copied, and a change in one installs it again."""

import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memsuite_core.install import projects, requirements
from memsuite_core.target.target import Target
from memsuite_core.util import bundled

_MARKS_A_REPOSITORY = (".git", ".hg")
_MARKS_A_PROJECT = (
    "pyproject.toml",
    "setup.py",
    "package.json",
    "Cargo.toml",
    "go.mod",
    "Makefile",
)


def roots_to_copy(target: Target) -> list[Path]:
    roots = []
    for project in requirements.local_paths(target):
        for each in projects.with_siblings(project) if project.exists() else ():
            roots.append(repository_of(each) if projects.reads_beyond_itself(each) else each)
    if target.spec.build:
        if not has_own_folder(target, "build"):
            raise target.problem(
                "build", "this would copy a shared folder. Move the target file into its project."
            )
        roots += roots_of_commands(target, "build")
        roots += roots_of_commands(target, "setup") if target.spec.setup else []
    return roots


def has_own_folder(target: Target, key: str) -> bool:
    """False if the target file lies loose in a shared folder, such as the home folder."""
    folder = target.folder_of(key)
    return not _is_shared(folder) or _has(folder, _MARKS_A_PROJECT)


def repository_of(folder: Path) -> Path:
    """The repository around the folder, or else the outermost project around it."""
    if folder.is_relative_to(bundled.ADAPTERS):
        return folder
    around = [folder, *(each for each in folder.parents if not _is_shared(each))]
    repositories = (each for each in around if _has(each, _MARKS_A_REPOSITORY))
    outer_projects = (each for each in reversed(around) if _has(each, _MARKS_A_PROJECT))
    return next(repositories, None) or next(outer_projects, folder)


def roots_of_commands(target: Target, key: str) -> Iterator[Path]:
    """The repository, and whatever the commands name outside it."""
    folder = target.folder_of(key)
    repository = repository_of(folder) if has_own_folder(target, key) else None
    if repository:
        yield repository
    for command in getattr(target.spec, key):
        words = re.split(r"""[\s=;&|()<>'"]+""", command) if isinstance(command, str) else []
        with suppress(ValueError):
            words += shlex.split(command) if isinstance(command, str) else command
        for word in words:
            if word and not os.path.isabs(word) and os.path.exists(folder / word):
                named = (folder / word).resolve()
                if not _is_shared(named) and repository not in named.parents:
                    yield named


def _is_shared(folder: Path) -> bool:
    shared = (folder.anchor, os.path.expanduser("~"), tempfile.gettempdir(), "/tmp")
    return str(folder) in map(os.path.realpath, shared)


def _has(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(folder / name) for name in names)
