"""What a target's `install` list asks for."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from memsuite_core.errors import UsageError
from memsuite_core.target.load import Target
from memsuite_core.target.model import VERSION_PATTERN

LATEST = "latest"

_NAMED = re.compile(
    r"\s*([A-Za-z0-9][\w.-]*)\s*(\[[^\]]*\])?\s*(?:===?\s*([\w.+!-]+)\s*$|[<>=!~;]|$)"
)
_LOCAL = re.compile(r"(?:-e\s+|--editable\s+|[\w.-]+(\[[^\]]*\])?\s*@\s*)?(.+?)(\[[^\]]*\])?")
_ARCHIVES = (".whl", ".tar.gz", ".zip")


@dataclass(frozen=True)
class LocalSource:
    path: Path
    extras: str


def local_source(target: Target, entry: str) -> LocalSource | None:
    parts = _LOCAL.fullmatch(entry.strip())
    if not parts:
        return None
    location = unquote(parts[2][len("file://") :]) if parts[2].startswith("file://") else parts[2]
    if "://" in location or location.startswith("-"):
        return None
    if not (location.startswith(".") or "/" in location or location.endswith(_ARCHIVES)):
        # As for uv, a bare name is a folder only if that folder is a project.
        folder = target.folder / location
        if not any((folder / file).exists() for file in ("pyproject.toml", "setup.py")):
            return None
    path = (target.folder / location).resolve()
    if not path.exists():
        raise target.problem("install", f"{path} does not exist. Paths start at the target file.")
    return LocalSource(path, parts[1] or parts[3] or "")


def is_volatile(target: Target, entry: str) -> bool:
    """Whether the same words may mean other code tomorrow: a branch, an address, a list file."""
    if local_source(target, entry) or re.search(r"@[0-9a-f]{40}\b", entry):
        return False
    return "://" in entry or entry.startswith("-")


def pinned_version(target: Target) -> str | None:
    pins = (found[3] for entry in target.spec.install or () if (found := _package(target, entry)))
    return next(pins, None) or target.spec.version


def require_selectable(target: Target, version: str) -> None:
    """Refuse a version that is malformed, or that would change nothing."""
    spec = target.spec
    if not re.fullmatch(VERSION_PATTERN, version):
        raise UsageError(f"--version: {version!r} is not a version such as 1.4.2, or 'latest'.")
    has_placeholder = "{version}" in str((spec.setup, spec.env, spec.command))
    if not (installs_package(target) or has_placeholder or version == spec.version):
        raise target.problem(
            "install",
            "--version has nothing to choose here. It needs `package` with an entry for it under "
            "`install`, or {version} in `setup`.",
        )


def installs_package(target: Target) -> bool:
    return any(_package(target, entry) for entry in target.spec.install or ())


def at_version(target: Target, version: str | None) -> list[str]:
    entries = list(target.spec.install or ())
    for index, entry in enumerate(entries):
        if version and (found := _package(target, entry)):
            entries[index] = f"{found[1]}{found[2] or ''}=={version}"
    return entries


def _package(target: Target, entry: str) -> re.Match[str] | None:
    found = _NAMED.match(entry)
    if not found or not same_package(found[1], target.spec.package or ""):
        return None
    return None if local_source(target, entry) else found


def same_package(one: str, other: str) -> bool:
    return len({re.sub(r"[-_.]+", "-", name).lower() for name in (one, other)}) == 1
