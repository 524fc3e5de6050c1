"""The inputs of action.yml, and the memsuite commands that they stand for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from memsuite_core.reports.registry import REPORT_FORMATS
from memsuite_core.util.errors import UsageError, suggest

PREFIX = "MEMSUITE_INPUT_"
RESULTS_FILE = "results.json"
PROOFS_FOLDER = "memsuite-proofs"
# The job always has the results and their summary. Any other format is an input that takes a path.
REPORT_INPUTS = tuple(name for name in REPORT_FORMATS if name not in ("json", "summary"))

_CHOICES = {
    "mode": ("check", "hunt"),
    "runtime": ("docker", "host"),
    "mutations": ("true", "false"),
    "withhold": ("true", "false"),
}
_PATTERNS = {
    "budget": (r"[1-9][0-9]{0,11}", "a whole number above 0"),
    "seed": (r"-?[0-9]{1,30}", "a whole number"),
    "index_url": (r"https?://[!-Z^-~]+", "one http or https address"),
}
_ONLY_IN_MODE = {
    "check": ("fail_on", "mutations", "withhold", "baseline", *REPORT_INPUTS),
    "hunt": ("budget",),
}


@dataclass(frozen=True)
class Inputs:
    """An input that is empty has the default of the command that it goes to."""

    target: str = "memsuite.yml"
    version: str = ""
    mode: str = "check"
    attacks: str = ""
    fail_on: str = ""
    mutations: str = "false"
    withhold: str = "false"
    baseline: str = ""
    budget: str = ""
    seed: str = ""
    runtime: str = "docker"
    index_url: str = field(default="", repr=False)
    consent: str = ""
    reports: Mapping[str, str] = field(default_factory=dict)
    """The path for each format that is wanted."""

    def public_variables(self) -> dict[str, str]:
        """The inputs as variables for a step, without the index's address and its password."""
        return {PREFIX + k.upper(): v for k, v in self.by_name().items() if k != "index_url"}

    def by_name(self) -> dict[str, str]:
        plain = {name: value for name, value in vars(self).items() if name != "reports"}
        return plain | {name: self.reports.get(name, "") for name in REPORT_INPUTS}

    def install_command(self) -> list[str]:
        return ["install", "--servers", *self._flags("version"), "--", self.target]

    def measure_command(self, out: Path) -> list[str]:
        flags = self._flags("version", "attacks", "fail_on", "baseline", "budget", "seed")
        flags += [*self._flags("consent"), "--no-install", f"--json={out / RESULTS_FILE}"]
        flags += [
            f"--{name}" for name in ("mutations", "withhold") if getattr(self, name) == "true"
        ]
        if self.mode == "hunt":
            flags.append(f"--proofs={out / PROOFS_FOLDER}")
        return [self.mode, *flags, "--", self.target]

    def _flags(self, *names: str) -> list[str]:
        """Each value is joined to its flag, so that none can pass for a flag itself."""
        return [f"--{_spelt(name)}={value}" for name in names if (value := getattr(self, name))]


@dataclass(frozen=True)
class Plan:
    """What the target needs of the runtime. The first step hands it to the job as JSON."""

    system_packages: list[str]
    writes_files: bool
    """The target lists paths under `writable`."""


def read_inputs(variables: Mapping[str, str]) -> Inputs:
    given = {}
    for name, default in Inputs().by_name().items():
        value = variables.get(PREFIX + name.upper(), "").strip()
        value = value.lower() if name in _CHOICES else value
        if value and value != default:
            _check(name, value)
            given[name] = value
    plain = {name: value for name, value in given.items() if name not in REPORT_INPUTS}
    inputs = Inputs(**plain, reports={n: given[n] for n in REPORT_INPUTS if n in given})
    for mode, names in _ONLY_IN_MODE.items():
        for name in names:
            if name in given and mode != inputs.mode:
                raise input_problem(name, f"this applies only to 'mode: {mode}'. Remove it.")
    if inputs.withhold == "true" and inputs.baseline:
        raise input_problem("withhold", "a baseline would show what is withheld. Remove one.")
    return inputs


def input_problem(name: str, message: str) -> UsageError:
    return UsageError(f"input {_spelt(name)}: {message}")


def _check(name: str, value: str) -> None:
    if name in _CHOICES and value not in _CHOICES[name]:
        raise input_problem(name, f"{value!r} is not allowed. {suggest(value, _CHOICES[name])}")
    if name in _PATTERNS and not re.fullmatch(_PATTERNS[name][0], value):
        raise input_problem(name, f"this must be {_PATTERNS[name][1]}.")


def _spelt(name: str) -> str:
    return name.replace("_", "-")
