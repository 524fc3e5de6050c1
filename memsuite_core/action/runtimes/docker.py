"""Each step in a container of its own, which is handed only what that step needs."""

import csv
import hashlib
import io
import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from memsuite_core.action.log import Finished
from memsuite_core.action.runtimes.interface import (
    ACTION_FOLDER,
    INSTALL,
    MEASURE,
    REPORT,
    Runtime,
    Step,
)
from memsuite_core.errors import UsageError
from memsuite_core.lazy import cached_property

# The user, /venv, /action, /cache and /out are made by the Dockerfile.
_CONFINED = (
    "--user=10001:10001",
    "--cap-drop=ALL",
    "--security-opt=no-new-privileges",
    "--pids-limit=4096",
)
_OFFLINE = ("--network=none", "--read-only", "--tmpfs=/tmp:exec,mode=1777")
_SETTINGS = {
    "MEMSUITE_CACHE": "/cache",
    "UV_PYTHON_INSTALL_DIR": "/cache/python",
    "UV_LINK_MODE": "copy",
    # A build may ask git for its version, and the checkout belongs to another user.
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "safe.directory",
    "GIT_CONFIG_VALUE_0": "*",
}
_USE_ANOTHER = "Use an Ubuntu runner that has it, or set 'runtime: host' to run with no isolation."


class Docker(Runtime):
    out = Path("/out")
    _image: str | None = None
    _step: Step | None = None

    def prepare(self) -> None:
        if not shutil.which("docker"):
            raise UsageError(f"Docker is not installed on this runner. {_USE_ANOTHER}")
        if _quietly("version") != 0:
            raise UsageError(f"Docker's engine does not answer on this runner. {_USE_ANOTHER}")
        self._build("build memsuite's image", "--target=suite")

    def add_system_packages(self, names: Sequence[str]) -> None:
        self._build("install system_packages", f"--build-arg=SYSTEM_PACKAGES={' '.join(names)}")

    def run(self, step: Step, arguments: Sequence[str]) -> Finished:
        variables = self._variables(step)
        command = [
            *("docker", "run", "--rm", f"--name={self._name}-{step.name}"),
            *_CONFINED,
            *self._network(step),
            *self._mounts(step),
            *(f"--env={name}={value}" for name, value in _SETTINGS.items()),
            # By name alone, which keeps the values out of the list of processes.
            *(f"--env={name}" for name in variables),
            *(f"--workdir={self._checkout}", "--entrypoint=/venv/bin/python", f"{self._image}"),
            *("-I", "/action/entrypoint.py", *arguments),
        ]
        self._step = step
        return self._log.run(command, os.environ | variables, wants_reply=not step.runs_store_code)

    def close(self) -> None:
        if self._step:
            _quietly("rm", "--force", f"{self._name}-{self._step.name}")
            _quietly("volume", "rm", "--force", f"{self._name}-cache", f"{self._name}-out")

    @cached_property
    def _name(self) -> str:
        return f"memsuite-{secrets.token_hex(8)}"

    def _build(self, what: str, *options: str) -> None:
        if base := os.environ.get("MEMSUITE_BASE_IMAGE"):
            options += (f"--build-arg=MEMSUITE_BASE_IMAGE={base}",)
        recipe = hashlib.sha256(repr((ACTION_FOLDER, options)).encode()).hexdigest()
        self._image = f"localhost/memsuite-action:{recipe[:16]}"
        self._set_up(what, ["docker", "build", *options, f"--tag={self._image}", ACTION_FOLDER])

    def _network(self, step: Step) -> Sequence[str]:
        if step != INSTALL:
            return _OFFLINE
        index_is_on_runner = urlsplit(self._inputs.index_url).hostname in ("localhost", "127.0.0.1")
        return ["--network=host"] if index_is_on_runner else []

    def _mounts(self, step: Step) -> Iterator[str]:
        yield _mount("bind", self._checkout, self._checkout)
        blank = self._scratch / "blank"
        blank.touch()
        blank.chmod(0o444)
        for file in self._files_to_hide:
            yield _mount("bind", blank, file)
        if step in (INSTALL, MEASURE):
            yield _mount("volume", f"{self._name}-cache", "/cache", writable=step == INSTALL)
        if step in (MEASURE, REPORT):
            yield _mount("volume", f"{self._name}-out", self.out, writable=step == MEASURE)

    @cached_property
    def _files_to_hide(self) -> list[Path]:
        return list(git_configurations(self._checkout))


def git_configurations(checkout: Path) -> Iterator[Path]:
    """Of each repository and submodule. actions/checkout may leave the job's token in them."""
    for folder, _, files in os.walk(checkout):
        if "config" in files and "HEAD" in files:
            file = Path(folder, "config")
            if ".git" in file.relative_to(checkout).parts and not file.is_symlink():
                yield file


def _mount(kind: str, source: str | Path, target: str | Path, writable: bool = False) -> str:
    """The option is a line of CSV, so a comma or a quote in a path needs quoting."""
    line = io.StringIO()
    parts = [f"type={kind}", f"source={source}", f"target={target}"]
    csv.writer(line).writerow(parts if writable else [*parts, "ro"])
    return f"--mount={line.getvalue().rstrip()}"


def _quietly(*arguments: str) -> int:
    command = ["docker", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode
