"""Builds one environment: Node and Python, then `build`, the packages and `setup`."""

import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import SpecifierSet

from memsuite_core.install import projects, requirements
from memsuite_core.install.model import Environment
from memsuite_core.install.node import link_node, wanted_node
from memsuite_core.install.python import find_python, python_demanded
from memsuite_core.install.roots import repository_of, roots_to_copy
from memsuite_core.install.sources import Sources, mirrored
from memsuite_core.install.tools import Tools
from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.target.target import Target
from memsuite_core.target.templates import fill
from memsuite_core.util.errors import UsageError
from memsuite_core.util.processes.workspace import Workspace

_PYTHONS_TO_TRY = 3


def build_environment(
    target: Target,
    version: str | None,
    folder: Path,
    progress: Callable[[str], None],
    compile_bytecode: bool,
) -> None:
    environment = Environment(folder, version)
    (folder / "cache").mkdir()
    with Workspace() as workspace:
        tools = Tools(target, workspace, progress, environment.built)
        builder = _EnvironmentBuilder(target, tools, environment, folder, compile_bytecode)
        builder.copy_sources()
        if versions := wanted_node(target):
            link_node(target, tools, versions, folder / "bin")
        builder.install_and_build()
        builder.run_commands("setup", "setting up")
    (folder / "version").write_text(builder.environment.version or "")


class _EnvironmentBuilder:
    def __init__(
        self,
        target: Target,
        tools: Tools,
        environment: Environment,
        folder: Path,
        compile_bytecode: bool,
    ) -> None:
        self.environment = environment
        self._target = target
        self._tools = tools
        self._folder = folder
        self._uv_options = ["--no-editable", *["--compile-bytecode"] * compile_bytecode]
        # The copy is kept after the install only if `build` works in it.
        self._copy = (folder if target.spec.build else tools.scratch) / "source"

    def copy_sources(self) -> None:
        sources = Sources(roots_to_copy(self._target))
        sources.copy_into(self._copy)
        if self._target.spec.build:
            sources.outdate_products(self._copy, self._ignored_by_git())

    def install_and_build(self) -> None:
        """Tries again on another Python if a package requires it, unless the target names one."""
        allowed = SpecifierSet()
        for project in requirements.local_paths(self._target):
            allowed &= projects.requires_python(project)
        for tries_left in reversed(range(_PYTHONS_TO_TRY)):
            try:
                return self._install_and_build_on(allowed)
            except UsageError as error:
                demanded = python_demanded(str(error))
                if not demanded or self._target.spec.python or not tries_left:
                    raise
                self._tools.progress(f"a package requires Python {demanded}")
                allowed &= demanded
        return None

    def run_commands(self, key: str, doing: str) -> None:
        values = self.environment.placeholders()
        env = {"PATH": self.environment.path()} | {
            name: fill(value, values)
            for name, value in self._target.spec.env.items()
            if not re.search(r"\{(store|private|url)\}", value)
        }
        for command in getattr(self._target.spec, key):
            line = command if isinstance(command, str) else shlex.join(command)
            self._tools.progress(f"{doing}: {line}")
            self._tools.shell(key, command, values, env)

    def _install_and_build_on(self, allowed: SpecifierSet) -> None:
        target, tools, spec = self._target, self._tools, self._target.spec
        if spec.install is not None or spec.python or spec.python_probe:
            python, venv = find_python(target, tools, allowed), self._folder / "venv"
            tools.uv("python", "venv", "--no-project", "--clear", "--python", python, venv)
        if self.environment.version == requirements.LATEST:
            self.environment = replace(
                self.environment, version=_newest_release(target, tools, self.environment)
            )
        entries = requirements.at_version(target, self.environment.version)
        remote = [each for each in entries if not requirements.local_source(target, each)]
        if not spec.build or remote == entries:
            self._install(entries)
            self.run_commands("build", "building")
        else:
            # `build` may need the packages from an index, and may make the local ones.
            with suppress(UsageError):  # one of them may in turn need a local one
                self._install(remote)
            self.run_commands("build", "building")
            self._install(entries)

    def _install(self, entries: list[str]) -> None:
        if not entries:
            return
        self._tools.progress(f"installing {', '.join(entries)}")
        arguments = []
        for entry in entries:
            if source := requirements.local_source(self._target, entry):
                arguments.append(f"{mirrored(source.path, self._copy)}{source.extras}")
            else:
                arguments += requirements.words_of_entry(entry)
        if any(requirements.is_volatile(self._target, entry) for entry in entries):
            arguments.append("--reinstall")  # this also bypasses uv's cache
        python = self.environment.python
        self._tools.uv("install", "pip", "install", "-p", python, *self._uv_options, *arguments)

    def _ignored_by_git(self) -> set[Path]:
        """Runs git in the copy, where no setting of the repository's can start a program."""
        root = repository_of(self._target.folder_of("build"))
        question = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
        listed = self._tools.output_of(
            "build", ["git", "-C", mirrored(root, self._copy), *question]
        )
        return {root / name for name in (listed or "").split("\0") if name}


def _newest_release(target: Target, tools: Tools, environment: Environment) -> str:
    spec, python = target.spec, environment.python
    if requirements.installs_package(target) and not spec.newest_command:
        wanted = tools.scratch / "wanted.in"
        wanted.write_text(f"{spec.package}<={spec.newest}" if spec.newest else f"{spec.package}")
        options = ["--no-deps", "--no-header", "--no-annotate", "--no-cache"]
        options += [
            word for e in spec.install or () if e.startswith("--") for word in shlex.split(e)
        ]
        resolved = tools.uv("install", "pip", "compile", "-p", python, *options, wanted)
        pins = filter(None, map(requirements.parse, resolved.splitlines()))
        printed = next((specifier.version for pin in pins for specifier in pin.specifier), "")
    else:
        command, path = requirements.newest_command(target), {"PATH": environment.path()}
        printed = tools.shell("newest_command", command, {}, path).strip()
    if not re.fullmatch(VERSION_PATTERN, printed):
        raise target.problem("newest_command", f"expected a version, but got {printed[:80]!r}.")
    return printed
