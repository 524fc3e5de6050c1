"""Of a project's own uv settings, those that say which packages it needs and where they are.

The rest, such as `required-version` and `cache-dir`, are about its maintainers' uv and not ours.
"""

import json
from pathlib import Path
from typing import Any

from memsuite_core.install.projects import table, workspace_root
from memsuite_core.target.target import Target
from memsuite_core.util import bundled

_PLACES = ("index", "index-url", "extra-index-url", "find-links")
_KEPT = (
    *_PLACES,
    *("index-strategy", "keyring-provider", "allow-insecure-host", "prerelease"),
    *("system-certs", "native-tls"),
    *("override-dependencies", "constraint-dependencies", "build-constraint-dependencies"),
    *("extra-build-dependencies", "dependency-metadata", "config-settings"),
)


def kept_settings(target: Target) -> dict[str, Any]:
    start = target.folder_of("install")
    if start.is_relative_to(bundled.ADAPTERS):  # a wheel may lie inside someone's project
        return {}
    start = workspace_root(start) or start
    for folder in (start, *start.parents):
        if found := table(folder / "pyproject.toml", "tool", "uv") | table(folder / "uv.toml"):
            found |= found["pip"] if isinstance(found.get("pip"), dict) else {}
            return {
                key: _from(folder, found[key]) if key in _PLACES else found[key]
                for key in _KEPT
                if key in found
            }
    return {}


def write_settings(target: Target, folder: Path) -> None:
    """Makes `folder` a uv project, so that uv reads no settings from the folders above it."""
    lines = [f"{key} = {_toml(value)}" for key, value in kept_settings(target).items()]
    folder.mkdir(exist_ok=True)
    text = "\n".join(["[tool.uv]", *lines, "[tool.uv.workspace]", ""])
    (folder / "pyproject.toml").write_text(text, encoding="utf-8")


def _from(folder: Path, place: Any) -> Any:
    if isinstance(place, list):
        return [_from(folder, each) for each in place]
    if isinstance(place, dict) and "url" in place:
        return place | {"url": _from(folder, place["url"])}
    return str(folder / place) if isinstance(place, str) and "://" not in place else place


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
