"""What a local project's own files say about installing it."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from memsuite_core.util.files.text import searchable_text, settings_text

_BUILD_FILES = (
    *("pyproject.toml", "setup.py", "setup.cfg", "hatch.toml", "hatch_build.py", "pdm_build.py"),
    *("build.py", "Cargo.toml", "CMakeLists.txt", "meson.build"),
)
_VERSION_FROM_GIT = re.compile(
    r"hatch.vcs|setuptools.(scm|git)|use_scm_version|dynamic.versioning|versioningit|versioneer"
    r"""|dunamai|\bpbr\b|git.version|["'](scm|vcs|git)["']"""
)
_DEPENDS_ON_GIT = re.compile(r"\bgit(\+| \w|\s*=)|github:")
_LOOKS_UPWARD = re.compile(
    r"""\.\.[/"']|\.workspace\b|\.parents?\b|pardir|dirname\([\w.]*dirname"""
)


def table(file: Path, *keys: str) -> dict[str, Any]:
    """Empty where the file or the table is missing or malformed: its own tools will say why."""
    found: Any = {}
    text = settings_text(file)
    with suppress(ValueError, RecursionError):
        found = (json.loads if file.suffix == ".json" else tomllib.loads)(text)
    return table_in(found, *keys)


def table_in(data: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def requires_python(project: Path) -> SpecifierSet:
    with suppress(InvalidSpecifier):
        metadata = table(project / "pyproject.toml", "project")
        return SpecifierSet(str(metadata.get("requires-python", "")))
    return SpecifierSet()


def has_version_from_git(project: Path) -> bool:
    return bool(_VERSION_FROM_GIT.search(_build_text(project)))


def uses_git(project: Path) -> bool:
    text = _build_text(project) + json.dumps(_npm_needs(project))
    return has_version_from_git(project) or bool(_DEPENDS_ON_GIT.search(text))


def reads_beyond_itself(project: Path) -> bool:
    return has_version_from_git(project) or bool(_LOOKS_UPWARD.search(_build_text(project)))


def workspace_root(project: Path) -> Path | None:
    for folder in (project, *project.parents):
        if "workspace" in table(folder / "pyproject.toml", "tool", "uv"):
            return folder
    return None


def with_siblings(project: Path) -> list[Path]:
    """The project, its uv workspace, and all that these depend on by path."""
    found = [project]
    for each in found:
        for other in (workspace_root(each), *_path_dependencies(each)):
            if other and other.exists() and other not in found:
                found.append(other)
    return found


def _path_dependencies(project: Path) -> Iterator[Path]:
    file = project / "pyproject.toml"
    sources = table(file, "tool", "uv", "sources") | table(file, "tool", "poetry", "dependencies")
    for source in sources.values():
        for each in source if isinstance(source, list) else [source]:
            if isinstance(each, dict) and isinstance(each.get("path"), str):
                yield (project / each["path"]).resolve()


def _npm_needs(project: Path) -> list[dict[str, Any]]:
    keys = ("scripts", "dependencies", "devDependencies")
    return [table(project / "package.json", key) for key in keys]


def _build_text(project: Path) -> str:
    return "\n".join(searchable_text(project / name) for name in _BUILD_FILES)
