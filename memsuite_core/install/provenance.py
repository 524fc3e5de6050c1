"""What a row was measured on: the checkout's commit, the target's files and its packages."""

import hashlib
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from packaging.utils import canonicalize_name

from memsuite_core.install.git import checkout_root, head_commit
from memsuite_core.install.model import Environment
from memsuite_core.install.requirements import local_paths
from memsuite_core.results.model import Provenance
from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.target.target import Target
from memsuite_core.util import bundled, limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.text import read_bytes
from memsuite_core.version import __version__

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "package.json", "package-lock.json")
_CODE = (".py", ".js", ".mjs", ".cjs", ".ts")
_METADATA = re.compile(r"(.+?)-(\d[^-]*)(?:-py[\d.]+)?\.(?:dist|egg)-info")
_NAME = re.compile(r"(?:@[\w.~-]{1,100}/)?[\w.~-]{1,214}", re.ASCII)
_NPM_RECORD = "node_modules/.package-lock.json"


def provenance(target: Target, environment: Environment) -> Provenance:
    # A repository around a bundled target is memsuite's own, or one that a wheel was installed in.
    is_bundled = target.folder.is_relative_to(bundled.ADAPTERS)
    return Provenance(
        memsuite=__version__,
        measured_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        commit=None if is_bundled else head_commit(target.folder),
        target_sha256=target_digest(target, environment),
        is_published=_is_published(target),
        packages=installed_packages(target, environment),
    )


def _is_published(target: Target) -> bool:
    spec = target.spec
    is_fetched = bool(spec.package and (spec.install or spec.setup))
    return is_fetched and not (spec.reference or spec.build or local_paths(target))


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


def installed_packages(target: Target, environment: Environment) -> dict[str, str]:
    python = _by_name(_python_packages(_site_folders(target, environment)))
    npm = _by_name(each for file in _npm_records(target, environment) for each in _listed(file))
    both = python | {f"npm:{name}" if name in python else name: v for name, v in npm.items()}
    return dict(sorted(both.items())[: limits.PACKAGES])


def _by_name(packages: Iterable[tuple[str, object]]) -> dict[str, str]:
    """The patterns keep out an address or a path, which may hold a credential."""
    versions = defaultdict(set)
    for name, version in packages:
        if _NAME.fullmatch(name) and re.fullmatch(VERSION_PATTERN, str(version or "")):
            versions[name].add(str(version))
    return {name: ", ".join(sorted(found)) for name, found in versions.items()}


def _site_folders(target: Target, environment: Environment) -> list[Path]:
    if environment.is_own:
        return environment.site_folders
    program = Path(target.spec.command[0]).name if target.spec.command else ""
    if target.spec.adapter or program.startswith("python"):
        return [
            Path(each) for each in sys.path if each.endswith(("site-packages", "dist-packages"))
        ]
    return []


def _python_packages(folders: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Each package's name and version, from its metadata folder's name. No file is opened."""
    for folder in folders:
        with suppress(OSError):
            for found in filter(None, map(_METADATA.fullmatch, os.listdir(folder))):
                yield canonicalize_name(found[1]), found[2]


def _npm_records(target: Target, environment: Environment) -> Iterator[Path]:
    if cache := environment.placeholders().get("cache"):
        yield Path(cache, _NPM_RECORD)
        yield from Path(cache).glob(f"*/{_NPM_RECORD}")
    if target.spec.command:
        folder = target.folder_of("command")
        start = environment.built(folder)
        # Node looks upwards too, and a workspace keeps its packages at the top.
        top = environment.build if start != folder else checkout_root(folder)
        above = [each for each in start.parents if top and each.is_relative_to(top)]
        yield from (each / _NPM_RECORD for each in (start, *above))


def _listed(record: Path) -> Iterator[tuple[str, object]]:
    """A record that is absent or malformed lists nothing."""
    with suppress(UsageError, OSError, ValueError, RecursionError, AttributeError, TypeError):
        entries = json.loads(read_bytes(record, limits.JSON_BYTES)).get("packages", {})
        for place, entry in entries.items():
            _, is_installed, name = place.rpartition("node_modules/")
            if entry.get("link"):  # a member of the workspace
                entry = entries.get(entry.get("resolved"), {})
            if is_installed:
                yield entry.get("name") or name, entry.get("version")
