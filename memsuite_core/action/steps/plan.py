"""The first step: refuses what is hopeless before a long install."""

from pathlib import Path

from memsuite_core.action.inputs import Inputs, input_problem
from memsuite_core.attack_api.catalogue import select_attacks
from memsuite_core.baseline.file import read_baseline
from memsuite_core.cli.arguments import comma_list
from memsuite_core.target_loader import load_target
from memsuite_core.verdict.exit_code import parse_fail_on


def system_packages(inputs: Inputs) -> list[str]:
    spec = load_target(inputs.target).spec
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
    if inputs.fail_on:
        parse_fail_on(comma_list(inputs.fail_on))
    return list(spec.system_packages)
