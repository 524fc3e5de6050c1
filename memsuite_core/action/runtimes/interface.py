"""What each step is allowed, and what a runtime must do."""

import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.action import proxies
from memsuite_core.action.inputs import Inputs
from memsuite_core.action.log import Finished, JobLog
from memsuite_core.util.errors import UsageError

ACTION_FOLDER = Path(__file__).resolve().parents[3]
_DOWNLOAD_SETTINGS = (
    *("HF_ENDPOINT", "HF_HUB_DISABLE_XET", "UV_HTTP_TIMEOUT"),
    *("MEMSUITE_CONDA_CHANNEL", "NPM_CONFIG_REGISTRY"),
)


@dataclass(frozen=True)
class ActionStep:
    name: str
    runs_store_code: bool
    """The other steps are trusted: they are told the inputs, and reply with JSON."""


PLAN = ActionStep("plan", runs_store_code=False)
INSTALL = ActionStep("install", runs_store_code=True)
MEASURE = ActionStep("measure", runs_store_code=True)
REPORT = ActionStep("report", runs_store_code=False)


class Runtime(ABC):
    out: Path
    """The folder for the results, as the steps see it."""

    def __init__(self, inputs: Inputs, checkout: Path, scratch: Path, log: JobLog) -> None:
        self._inputs = inputs
        self._checkout = checkout
        self._scratch = scratch
        self._log = log

    @abstractmethod
    def prepare(self) -> None:
        """Install memsuite itself. A runtime that cannot work here says so at once."""

    @abstractmethod
    def add_system_packages(self, names: Sequence[str]) -> None: ...

    @abstractmethod
    def allow_writes(self) -> None:
        """Let the store write to the checkout's paths that its target lists under `writable`."""

    @abstractmethod
    def run(self, step: ActionStep, arguments: Sequence[str]) -> Finished:
        """Run entrypoint.py with `arguments`, in the checkout."""

    @abstractmethod
    def close(self) -> None:
        """Leave nothing running, whether or not `prepare` finished."""

    def _variables(self, step: ActionStep) -> dict[str, str]:
        if not step.runs_store_code:
            return self._inputs.public_variables()
        if step != INSTALL:
            return {}
        index = {"UV_INDEX": self._inputs.index_url} if self._inputs.index_url else {}
        settings = {name: os.environ[name] for name in _DOWNLOAD_SETTINGS if name in os.environ}
        return settings | proxies.variables() | index

    def _set_up(
        self,
        what: str,
        command: Sequence[str | Path],
        stdin: int = subprocess.DEVNULL,
        without: Sequence[str] = (),
    ) -> None:
        variables = {name: value for name, value in os.environ.items() if name not in without}
        finished = self._log.run(command, variables, cwd=self._scratch, stdin=stdin)
        if finished.status != 0:
            raise UsageError(f"Could not {what}:\n{finished.complaint}")
