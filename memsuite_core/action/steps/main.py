"""Picks the step. Installing and measuring are plain memsuite commands."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

from memsuite_core.action.inputs import Inputs, read_inputs
from memsuite_core.action.report import Report
from memsuite_core.action.steps.plan import plan
from memsuite_core.cli.console import say
from memsuite_core.cli.main import main as memsuite
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.util.errors import UsageError


def run_step(arguments: Sequence[str]) -> int:
    try:
        match arguments:
            case ["plan"]:
                print(json.dumps(asdict(plan(read_inputs(os.environ)))))
            case ["report", out, status, *unwritten]:
                report = _report(read_inputs(os.environ), Path(out), int(status), unwritten)
                print(json.dumps(asdict(report)))
            case _:
                return memsuite(arguments)
    except (UsageError, OSError) as error:
        say(f"memsuite: {error}")
        return ExitCode.USAGE if arguments[0] == "plan" else ExitCode.INCONCLUSIVE
    return 0


def _report(inputs: Inputs, out: Path, measuring_status: int, unwritten: Sequence[str]) -> Report:
    """A pass needs both the results and the status of the step that wrote them."""
    step = import_module(f"memsuite_core.action.steps.{inputs.mode}")
    report: Report = step.report(inputs, out, unwritten)
    return replace(report, exit_code=report.exit_code or measuring_status)
