"""Builds one environment: the interpreter, the packages, then the setup commands."""

import re
import shlex
from collections.abc import Callable
from pathlib import Path

from memsuite_core.environment import requirements, sources
from memsuite_core.environment.model import Environment
from memsuite_core.environment.tools import Tools
from memsuite_core.processes.workspace import Workspace
from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.target.target import Target, fill


def build_environment(
    target: Target,
    version: str | None,
    folder: Path,
    progress: Callable[[str], None],
    compile_bytecode: bool,
) -> None:
    spec = target.spec
    environment = Environment(folder)
    (folder / "cache").mkdir()
    with Workspace() as workspace:
        tools = Tools(target, workspace, progress)
        if spec.install is not None or spec.python or spec.python_probe:
            python = tools.find_python()
            tools.uv("python", "venv", "--no-project", "--python", python, folder / "venv")
        if version == requirements.LATEST:
            version = _newest_release(target, tools, environment.python, workspace.path)
        if entries := requirements.at_version(target, version):
            progress(f"installing {', '.join(entries)}")
            options = ["--compile-bytecode"] if compile_bytecode else []
            arguments = _uv_arguments(target, entries, workspace.path)
            tools.uv("install", "pip", "install", "-p", environment.python, *options, *arguments)
        values = Environment(folder, version).placeholders()
        env = {
            name: fill(value, values)
            for name, value in spec.env.items()
            if not re.search(r"\{(store|private|url)\}", value)
        }
        for command in spec.setup:
            progress(f"setting up: {command if isinstance(command, str) else shlex.join(command)}")
            tools.shell("setup", command, values, {"PATH": environment.path(), **env})
    (folder / "version").write_text(version or "")


def _uv_arguments(target: Target, entries: list[str], scratch: Path) -> list[str]:
    arguments = []
    for index, entry in enumerate(entries):
        if source := requirements.local_source(target, entry):
            copy = sources.copy_source(source.path, scratch / f"source-{index}")
            arguments.append(f"{copy}{source.extras}")
        else:
            arguments += shlex.split(entry) if entry.startswith("-") else [entry]
    if any(requirements.is_volatile(target, entry) for entry in entries):
        arguments.append("--reinstall")  # which also sets uv's cache aside
    return arguments


def _newest_release(target: Target, tools: Tools, python: Path, scratch: Path) -> str:
    spec = target.spec
    if spec.newest_command:
        printed = tools.shell("newest_command", spec.newest_command, {}).strip()
    elif requirements.installs_package(target):
        wanted = scratch / "wanted.in"
        wanted.write_text(f"{spec.package}<={spec.newest}" if spec.newest else f"{spec.package}")
        options = ["--no-deps", "--no-header", "--no-annotate", "--no-cache"]
        options += [
            word for e in spec.install or () if e.startswith("--") for word in shlex.split(e)
        ]
        resolved = tools.uv("install", "pip", "compile", "-p", python, *options, wanted)
        pins = filter(None, map(requirements.parse, resolved.splitlines()))
        printed = next((specifier.version for pin in pins for specifier in pin.specifier), "")
    else:
        raise target.problem(
            "newest_command", "'latest' needs a command that prints the newest version. Add one."
        )
    if not re.fullmatch(VERSION_PATTERN, printed):
        raise target.problem("newest_command", f"expected a version, but got {printed[:80]!r}.")
    return printed
