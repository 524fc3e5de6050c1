"""The first step. It refuses bad inputs before a long install."""

import re
from pathlib import Path

from memsuite_core.action.inputs import Inputs, Plan, input_problem
from memsuite_core.cli.arguments import comma_list
from memsuite_core.commands.baseline.file import read_baseline
from memsuite_core.commands.targets import load_target
from memsuite_core.families.catalogue import select_attacks
from memsuite_core.install import projects
from memsuite_core.install.provenance import input_files
from memsuite_core.install.requirements import local_paths
from memsuite_core.results.exit_code import parse_fail_on
from memsuite_core.target.target import Target
from memsuite_core.util.files.outputs import require_apart


def plan(inputs: Inputs) -> Plan:
    target = load_target(inputs.target)
    spec = target.spec
    if spec.url and inputs.runtime == "docker":
        raise input_problem(
            "runtime",
            f"{spec.name} is a url target, and the container that measures has no network. "
            "Set 'runtime: host'.",
        )
    if inputs.attacks:
        select_attacks(comma_list(inputs.attacks))
    if inputs.baseline:
        read_baseline(Path(inputs.baseline))
    read = {Path(inputs.baseline): "the baseline", Path(inputs.consent): "the consent file"}
    written = {f"input {name}": Path(path) for name, path in inputs.reports.items()}
    require_apart(read | input_files(target), written)
    if inputs.fail_on:
        parse_fail_on(comma_list(inputs.fail_on))
    packages = dict.fromkeys([*spec.system_packages, *["git"] * _needs_git(target)])
    return Plan(list(packages), writes_files=bool(spec.writable))


def _needs_git(target: Target) -> bool:
    spec = target.spec
    folders = [each for path in local_paths(target) for each in projects.with_siblings(path)]
    folders += [target.folder_of("build")] * bool(spec.build)
    is_named = re.search(r"\bgit[ +']", str((spec.install, spec.build, spec.setup)))
    return bool(is_named) or any(map(projects.uses_git, folders))
