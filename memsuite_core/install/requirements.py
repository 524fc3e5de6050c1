"""What a target's `install` list asks for."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError

LATEST = "latest"

# A path is no requirement in PEP 508's sense, but uv takes one, with extras and after -e.
_PATH = re.compile(r"(?:-e\s+|--editable\s+)?(.+?)(\[[^\]]*\])?")
_ARCHIVES = (".whl", ".tar.gz", ".zip")


@dataclass(frozen=True)
class LocalSource:
    path: Path
    extras: str


def parse(entry: str) -> Requirement | None:
    """None for an option, a path or an address."""
    try:
        return Requirement(entry.strip())
    except InvalidRequirement:
        return None


def local_source(target: Target, entry: str) -> LocalSource | None:
    if (named := parse(entry)) and named.url:
        location, extras = named.url, _extras(named)
    elif parts := _PATH.fullmatch(entry.strip()):
        location, extras = parts[1], parts[2] or ""
    else:
        return None
    if location.startswith("file://"):
        location = unquote(location.removeprefix("file://"))
    if "://" in location or location.startswith("-"):
        return None
    if not (location.startswith(".") or "/" in location or location.endswith(_ARCHIVES)):
        # As for uv, a bare name is a folder only if that folder is a project.
        folder = target.folder_of("install") / location
        if not any((folder / file).exists() for file in ("pyproject.toml", "setup.py")):
            return None
    path = (target.folder_of("install") / location).resolve()
    if not path.exists() and not target.spec.build:
        raise target.problem("install", f"{path} does not exist. Paths start at the target file.")
    return LocalSource(path, extras)


def local_paths(target: Target) -> list[Path]:
    found = (local_source(target, entry) for entry in target.spec.install or ())
    return [source.path for source in found if source]


def is_volatile(target: Target, entry: str) -> bool:
    """True if the entry may give other code tomorrow: a branch, an address or a list file."""
    if local_source(target, entry) or re.search(r"@[0-9a-f]{40}\b", entry):
        return False
    return "://" in entry or entry.startswith("-")


def pinned_version(target: Target) -> str | None:
    if target.spec.version and target.is_nearer("version", than="install"):
        return target.spec.version
    named = filter(None, (_package(target, entry) for entry in target.spec.install or ()))
    specifiers = (specifier for requirement in named for specifier in requirement.specifier)
    pins = (s.version for s in specifiers if s.operator in ("==", "===") and "*" not in s.version)
    return next(pins, None) or target.spec.version


def require_selectable(target: Target, version: str) -> None:
    """Refuse a version that is malformed, or that would change nothing."""
    spec = target.spec
    if not re.fullmatch(VERSION_PATTERN, version):
        raise UsageError(f"--version: {version!r} is not a version such as 1.4.2, or 'latest'.")
    if not (installs_package(target) or has_version_placeholder(target) or version == spec.version):
        raise target.problem(
            "install",
            "--version has nothing to choose here. It needs `package` with an entry for it under "
            "`install`, or {version} in `build` or `setup`.",
        )


def has_version_placeholder(target: Target) -> bool:
    spec = target.spec
    return "{version}" in str((spec.build, spec.setup, spec.env, spec.command))


def newest_command(target: Target) -> str:
    if not target.spec.newest_command:
        raise target.problem(
            "newest_command", "'latest' needs a command that prints the newest version. Add one."
        )
    return target.spec.newest_command


def words_of_entry(entry: str) -> list[str]:
    """The entry as arguments for uv. Only an option is split, since a marker holds spaces."""
    return shlex.split(entry) if entry.startswith("-") else [entry]


def installs_package(target: Target) -> bool:
    return any(_package(target, entry) for entry in target.spec.install or ())


def at_version(target: Target, version: str | None) -> list[str]:
    entries = list(target.spec.install or ())
    for index, entry in enumerate(entries):
        if version and (found := _package(target, entry)):
            marker = f"; {found.marker}" if found.marker else ""
            entries[index] = f"{found.name}{_extras(found)}=={version}{marker}"
    return entries


def same_package(one: str, other: str) -> bool:
    return canonicalize_name(one) == canonicalize_name(other)


def _package(target: Target, entry: str) -> Requirement | None:
    """The entry, if it asks an index for the target's own package."""
    found = parse(entry)
    if not found or found.url or not same_package(found.name, target.spec.package or ""):
        return None
    return None if local_source(target, entry) else found


def _extras(requirement: Requirement) -> str:
    return f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
