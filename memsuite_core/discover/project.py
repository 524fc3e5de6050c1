"""What to call the target, and what to install for it."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from memsuite_core import limits
from memsuite_core.discover.draft import Setting
from memsuite_core.environment.requirements import parse, same_package
from memsuite_core.errors import UsageError
from memsuite_core.files.text import read_text

_SETUP_NAMES = {"setup.cfg": r"(?m)^name\s*=\s*([\w.-]+)", "setup.py": r"\bname=[\"']([\w.-]+)"}


def identity(
    folder: Path, name: str | None, package: str | None, install: Sequence[str] | None
) -> list[Setting]:
    """The settings `name`, `package` and `install`. None stands for what the user left open."""
    install_guess = package_guess = None
    if install is None:
        own_name = _project_name(folder)
        if _is_project(folder) and (not package or not own_name or same_package(package, own_name)):
            install, install_guess = ["."], "this folder is a Python project"
        elif package:
            install, install_guess = [package], "the newest release; pin it with ==VERSION"
    if not package and install:
        package, package_guess = _name_in(folder, install[0]), "the first thing installed"
    fitting_name = re.sub(r"[^0-9A-Za-z._-]+", "-", package or folder.name).strip("._-")
    settings = [Setting("name", name or fitting_name[:100] or "store")]
    if package:
        settings.append(Setting("package", package, package_guess))
    if install:
        settings.append(Setting("install", list(install), install_guess))
    return settings


def _name_in(folder: Path, requirement: str) -> str | None:
    if requirement.endswith(".whl"):
        with suppress(InvalidWheelFilename):
            return parse_wheel_filename(Path(requirement).name)[0]
    local = folder / requirement.partition("[")[0]
    if _is_project(local):
        return _project_name(local)
    named = parse(requirement)
    return named.name if named and not local.is_file() else None


def _is_project(folder: Path) -> bool:
    """Many a pyproject.toml only configures tools."""
    return bool(_project_name(folder)) or (folder / "setup.py").is_file()


def _project_name(folder: Path) -> str | None:
    if (file := folder / "pyproject.toml").is_file():
        try:
            data = tomllib.loads(read_text(file, limits.YAML_BYTES))
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{file}: this is not valid TOML: {error}.") from None
        for table in (data.get("project"), data.get("tool", {}).get("poetry")):
            if isinstance(table, dict) and isinstance(table.get("name"), str):
                return str(table["name"])
    for name, pattern in _SETUP_NAMES.items():
        text = read_text(folder / name, limits.YAML_BYTES) if (folder / name).is_file() else ""
        if found := re.search(pattern, text):
            return found[1]
    return None
