"""What a row was measured on: the checkout's commit, the target's files and its packages."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from memsuite_core.install.git import head_commit
from memsuite_core.install.model import Environment
from memsuite_core.install.packages import installed_packages
from memsuite_core.install.requirements import local_paths
from memsuite_core.results.model import Provenance
from memsuite_core.target.target import Target
from memsuite_core.util import bundled
from memsuite_core.util.errors import UsageError
from memsuite_core.version import __version__


def provenance(target: Target, environment: Environment) -> Provenance:
    # A repository around a bundled target is memsuite's own, or one that a wheel was installed in.
    is_bundled = target.folder.is_relative_to(bundled.ADAPTERS)
    return Provenance(
        memsuite=__version__,
        measured_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        commit=None if is_bundled else head_commit(target.folder),
        target_sha256=target_digest(target, environment),
        packages=installed_packages(target, environment),
    )


def target_digest(target: Target, environment: Environment) -> str:
    adapters = target.class_files()
    digest = hashlib.sha256()
    for file in dict.fromkeys([*target.files, *adapters, *_command_files(target, environment)]):
        # Most words of a command name no file.
        if os.path.isfile(file):
            with suppress(OSError), file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _command_files(target: Target, environment: Environment) -> Iterator[Path]:
    if not target.spec.command:
        return
    program, *arguments = target.spec.command
    folder = environment.built(target.folder_of("command"))
    # An interpreter, whether on the path or linked into a venv, belongs to the machine.
    is_local = os.sep in program and (folder / program).is_relative_to(folder)
    if is_local and not os.path.islink(folder / program):
        yield folder / program
    for argument in arguments:
        yield from (folder / name for name in possible_names(argument))


_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "package.json", "package-lock.json")
_CODE = (".py", ".js", ".mjs", ".cjs", ".ts")


def input_files(target: Target) -> dict[Path, str]:
    """Each file that the target reads, with a description of it."""
    named = filter(os.path.isfile, _named(target))
    found = dict.fromkeys(named, f"an input of {target.spec.name}")
    return found | dict.fromkeys(target.files, "a target file")


def possible_names(argument: str) -> list[str]:
    """A file's name may also stand in --script=NAME, or in a line for `sh -c`."""
    return [argument, *re.split(r"[\s='\";]+", argument)]


def _named(target: Target) -> Iterator[Path]:
    adapters = target.class_files()
    yield from adapters
    for key in ("command", "install", "build", "setup"):
        for entry in getattr(target.spec, key) or ():
            for argument in [entry] if isinstance(entry, str) else entry:
                yield from (target.folder_of(key) / name for name in possible_names(argument))
    folders = {target.folder, *(each.parent for each in adapters)}
    with suppress(UsageError):  # its install says so, at the cost of this target's row alone
        folders.update(local_paths(target))
    for folder in folders:
        if folder.is_dir():
            yield from (f for f in folder.iterdir() if f.suffix in _CODE or f.name in _MANIFESTS)
