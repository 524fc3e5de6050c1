"""The draft before the store has run. A flag wins over the earlier file, and that over a guess."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memsuite_core.init import server_needs, starter
from memsuite_core.init.draft import Draft, words_of
from memsuite_core.init.earlier import Earlier
from memsuite_core.init.mcp import launchers
from memsuite_core.init.node_project import (
    MANIFEST,
    NodeProject,
    build_setting,
    node_project,
    node_setting,
)
from memsuite_core.init.project import identity, is_workspace, name_in, project_in
from memsuite_core.init.writing import NO_PACKAGE
from memsuite_core.install.projects import table
from memsuite_core.install.requirements import same_package
from memsuite_core.target.model import TRANSPORT_KEYS
from memsuite_core.target.settings import Setting, as_list, values_of
from memsuite_core.util.files.text import searchable_text

_NODE_PROGRAMS = ("node", "npm", "npx", "tsx", "ts-node")
_ORDER = ("name", "package", "install", "python", "node", "build", *TRANSPORT_KEYS)


def first_draft(folder: Path, earlier: Earlier, given: Mapping[str, Any]) -> Draft:
    """`given` holds the flags by key. Raises UsageError for a bad value there or in the file."""
    draft = Draft(folder, earlier)
    draft.put(*(Setting(key, value) for key, value in earlier.values.items()))
    _apply_flags(draft, given)
    if "mcp" in given and not _is_in_checkout(folder, draft.command()):
        launched = launchers.installed_in_place_of(draft.command())
        draft.put(*(each for each in launched if each.key == "command" or each.key not in given))
    if not draft.settings.keys() & {"extends", *TRANSPORT_KEYS}:
        way_in = starter.NODE if _is_for_node(folder, given) else starter.PYTHON
        draft.put(Setting(way_in.key, way_in.value))
    if "extends" not in draft.settings:
        _guess_from_project(draft, given)
    server_needs.supply_for_settings(draft)
    first = {key: draft.settings[key] for key in _ORDER if key in draft.settings}
    draft.settings = first | draft.settings
    draft.target()
    return draft


def unfilled_starter(draft: Draft) -> starter.Starter | None:
    """The starter that the draft names, if nobody has worked on it yet."""
    for each in (starter.PYTHON, starter.NODE):
        if draft.values().get(each.key) == each.value:
            file = draft.folder / each.file
            is_untouched = searchable_text(file) == each.text(draft.folder, node_project_of(draft))
            if draft.is_new(each.key) or is_untouched or not os.path.lexists(file):
                return each
    return None


def node_project_of(draft: Draft) -> NodeProject | None:
    command = draft.command()
    if not command or _is_python(command[0]):
        return None
    files = draft.adapter_files()
    if Path(command[0]).name not in _NODE_PROGRAMS and not any(map(_is_script, files)):
        return None
    return node_project(draft.folder, draft.values().get("package"), files)


def _apply_flags(draft: Draft, given: Mapping[str, Any]) -> None:
    old = draft.values()
    if given.keys() & set(TRANSPORT_KEYS):
        draft.settings = {key: s for key, s in draft.settings.items() if key not in TRANSPORT_KEYS}
    if "install" in given and not _still_installs_package(draft, given["install"]):
        draft.settings.pop("package", None)
    if given.keys() & set(TRANSPORT_KEYS) and "mcp" not in given:
        draft.settings.pop("mcp", None)
    for key, value in given.items():
        if key in ("mcp", "llm"):  # the flag switches it on, and keeps what the file says of it
            draft.put(Setting(key, old[key] if isinstance(old.get(key), dict) else value))
            continue
        if key == "env" and isinstance(old.get(key), dict):
            value = old[key] | value
        elif key == "extensions":
            value = [*as_list(old.get(key)), *(v for v in value if v not in as_list(old.get(key)))]
        elif key == "command" and words_of(old.get(key)) == words_of(value) != []:
            value = old[key]
        if value or "extends" in old:
            draft.put(Setting(key, value))
        else:
            draft.settings.pop(key, None)


def _still_installs_package(draft: Draft, install: list[str]) -> bool:
    old = draft.values()
    names = filter(None, (name_in(draft.folder, entry) for entry in install))
    if any(same_package(name, str(old.get("package"))) for name in names):
        return True
    return all(entry in install for entry in as_list(old.get("install")))


def _guess_from_project(draft: Draft, given: Mapping[str, Any]) -> None:
    earlier, values = draft.earlier, draft.values()
    # Guess only for a new or starter file. A file in use omits a key on purpose.
    is_open = starter.STORAGE_KEYS in earlier.text or not any(
        key in earlier.values and key in values for key in TRANSPORT_KEYS
    )
    command = draft.command()
    guesses: list[Setting | None] = []
    scripts = table(draft.folder / "pyproject.toml", "project", "scripts")
    is_python = command and (_is_python(command[0]) or command[0] in scripts)
    if "adapter" in values or is_python or ("mcp" in values and values.get("install")):
        if is_open or f"# {NO_PACKAGE}" in earlier.text or given.keys() & {"install", "package"}:
            install = given.get("install", values.get("install"))
            listed = None if install is None else list(map(str, as_list(install)))
            adapter = next(iter(draft.adapter_files()), None)
            package = str(values.get("package", ""))
            guesses += identity(draft.folder, package, listed, adapter)
    elif command and is_open and "setup" not in values:
        if project := node_project_of(draft):
            name = project.store.text("name") if project.store else None
            guesses.append(Setting("package", name, f"from {MANIFEST}") if name else None)
            guesses.append(build_setting(project, draft.folder))
        if project or Path(command[0]).name in _NODE_PROGRAMS:
            guesses.append(node_setting(project, draft.folder))
    wanted = [s for s in guesses if s and s.key not in values and s.key not in given]
    draft.put(*wanted)
    by_folder = _as_name(draft.folder.name)
    # The starter of a monorepo is written before it is known which package is the store.
    is_stopgap = starter.STORAGE_KEYS in earlier.text and values.get("name") == by_folder
    if "name" not in values or (is_stopgap and "name" not in given):
        title = (values | values_of(wanted)).get("package") or by_folder
        draft.put(Setting("name", _as_name(str(title))))


def _as_name(title: str) -> str:
    return re.sub(r"[^0-9A-Za-z._-]+", "-", title).strip("._-")[:100] or "store"


def _is_for_node(folder: Path, given: Mapping[str, Any]) -> bool:
    if given.get("install") or "python" in given:
        return False
    is_python = project_in(folder) or is_workspace(folder)
    return "node" in given or ((folder / MANIFEST).is_file() and not is_python)


def _is_in_checkout(folder: Path, command: list[str]) -> bool:
    """Whether a launcher such as npx runs one of the project's own files, and fetches nothing."""
    return command[0] == "npx" and any(os.path.isfile(folder / word) for word in command[1:])


def _is_python(program: str) -> bool:
    return Path(program).name.startswith("python")


def _is_script(file: Path) -> bool:
    return bool(re.fullmatch(r"\.[cm]?[jt]s", file.suffix))
