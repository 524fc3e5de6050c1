"""The steps as plain processes on the runner. They get few variables, but are not isolated."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from memsuite_core.action.log import Finished
from memsuite_core.action.runtimes.interface import (
    ACTION_FOLDER,
    INSTALL,
    MEASURE,
    ActionStep,
    Runtime,
)
from memsuite_core.util.errors import UsageError

_OLDEST_PYTHON = (3, 11)
_FOR_EVERY_STEP = {"PATH", "HOME", "LANG", "TMPDIR", "USER", "LD_LIBRARY_PATH", "PYENV_ROOT"}
_FOR_THE_NETWORK = {"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"}
_ALSO_FOR = {INSTALL: _FOR_THE_NETWORK, MEASURE: {*_FOR_THE_NETWORK, "MEMSUITE_TARGET_TOKENS"}}


class Host(Runtime):
    def prepare(self) -> None:
        if sys.version_info < _OLDEST_PYTHON:
            raise UsageError(
                "'runtime: host' needs python3 to be 3.11 or later. Run actions/setup-python first."
            )
        self.out = self._scratch / "out"
        self._set_up("make a virtual environment", [sys.executable, "-Im", "venv", "venv"])
        pins = ACTION_FOLDER / "requirements/runtime.txt"
        install: list[str | Path] = ["pip", "install", "--quiet", "--no-deps"]
        self._set_up("install uv", [self._python, "-Im", *install, "--constraint", pins, "uv"])
        self._set_up("install memsuite", [self._python, "-Im", "uv", *install, "-r", pins])

    def add_system_packages(self, names: Sequence[str]) -> None:
        print(f"'runtime: host' expects these on the runner: {', '.join(names)}", flush=True)

    def allow_writes(self) -> None:
        """Nothing to do: the steps work in the checkout itself."""

    def run(self, step: ActionStep, arguments: Sequence[str]) -> Finished:
        passed_on = _FOR_EVERY_STEP | _ALSO_FOR.get(step, set())
        variables = {name: value for name, value in os.environ.items() if name in passed_on}
        variables |= self._variables(step) | {"MEMSUITE_CACHE": str(self._scratch / "cache")}
        if "UV_INDEX" in variables:
            variables["UV_NO_CACHE"] = "1"  # uv's cache would keep the index's address
        return self._log.run(
            [self._python, "-I", ACTION_FOLDER / "entrypoint.py", *arguments],
            variables,
            cwd=self._checkout,
            wants_reply=not step.runs_store_code,
        )

    def close(self) -> None:
        """Nothing to do: each step ends its own processes, and the job removes the files."""

    @property
    def _python(self) -> Path:
        return self._scratch / "venv/bin/python"
