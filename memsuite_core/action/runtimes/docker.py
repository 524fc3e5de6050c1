"""Each step in a container of its own, which is handed only what that step needs."""

import csv
import hashlib
import io
import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from memsuite_core.action import proxies
from memsuite_core.action.checkout import pack
from memsuite_core.action.log import Finished
from memsuite_core.action.runtimes.interface import (
    ACTION_FOLDER,
    INSTALL,
    MEASURE,
    REPORT,
    ActionStep,
    Runtime,
)
from memsuite_core.util.errors import UsageError
from memsuite_core.util.lazy import cached_property

# The user, /venv, /action, /checkout, /cache and /out are made by the Dockerfile.
_CONFINED = (
    "--user=10001:10001",
    "--cap-drop=ALL",
    "--security-opt=no-new-privileges",
    "--pids-limit=4096",
)
_OFFLINE = (
    *("--network=none", "--read-only", "--tmpfs=/tmp:exec,mode=1777"),
    # podman hands every container its proxies, and Docker those of its client's config.json.
    *(f"--env={name}=" for name in proxies.NAMES),
)
_SETTINGS = {
    "MEMSUITE_CACHE": "/cache",
    "UV_PYTHON_INSTALL_DIR": "/cache/python",
    "UV_LINK_MODE": "copy",
}
_VOLUMES = ("checkout", "working-copy", "cache", "out")
_MOST_FILES_NAMED = 10
_USE_ANOTHER = "Use an Ubuntu runner that has it, or set 'runtime: host' to run with no isolation."


class Docker(Runtime):
    out = Path("/out")
    _image: str | None = None
    _container: str | None = None
    _has_working_copy = False

    def prepare(self) -> None:
        if not shutil.which("docker"):
            raise UsageError(f"Docker is not installed on this runner. {_USE_ANOTHER}")
        if _quietly("version") != 0:
            raise UsageError(f"Docker's engine does not answer on this runner. {_USE_ANOTHER}")
        self._build("build memsuite's image", "--target=suite")
        self._copy_checkout("checkout")

    def add_system_packages(self, names: Sequence[str]) -> None:
        self._build("install system_packages", f"--build-arg=SYSTEM_PACKAGES={' '.join(names)}")

    def allow_writes(self) -> None:
        """Gives the store its own copy of the checkout, since the last step trusts the first."""
        self._copy_checkout("working-copy")
        self._has_working_copy = True

    def run(self, step: ActionStep, arguments: Sequence[str]) -> Finished:
        variables = self._variables(step)
        command = [
            *self._new_container(step.name),
            *self._network(step),
            *self._mounts(step),
            *(f"--env={name}={value}" for name, value in _SETTINGS.items()),
            # Passing only the names keeps the values out of the list of processes.
            *(f"--env={name}" for name in variables),
            *(f"--workdir={self._checkout}", "--entrypoint=/venv/bin/python", f"{self._image}"),
            *("-I", "/action/entrypoint.py", *arguments),
        ]
        return self._log.run(command, os.environ | variables, wants_reply=not step.runs_store_code)

    def close(self) -> None:
        if self._container:
            _quietly("rm", "--force", self._container)
            _quietly("volume", "rm", "--force", *(f"{self._name}-{each}" for each in _VOLUMES))

    @cached_property
    def _name(self) -> str:
        return f"memsuite-{secrets.token_hex(8)}"

    def _new_container(self, purpose: str) -> list[str]:
        self._container = f"{self._name}-{purpose}"
        return ["docker", "run", "--rm", f"--name={self._container}", *_CONFINED]

    def _copy_checkout(self, volume: str) -> None:
        archive = self._scratch / "checkout.tar"
        named = [self._checkout / each for each in (self._inputs.target, self._inputs.baseline)]
        if withheld := pack(self._checkout, archive, named):
            names = ", ".join(
                os.path.relpath(each, self._checkout) for each in withheld[:_MOST_FILES_NAMED]
            )
            self._log.say(f"Left out, as untracked and closed to other users: {names}")
        command = [
            *(*self._new_container("copy"), "--interactive", *_OFFLINE),
            _mount(f"{self._name}-{volume}", "/checkout", writable=True),
            *("--entrypoint=tar", f"{self._image}", "--extract", "--directory=/checkout"),
        ]
        with archive.open("rb") as content:
            self._set_up("copy the checkout", command, stdin=content.fileno())
        archive.unlink()

    def _build(self, what: str, *options: str) -> None:
        if base := os.environ.get("MEMSUITE_BASE_IMAGE"):
            options += (f"--build-arg=MEMSUITE_BASE_IMAGE={base}",)
        recipe = hashlib.sha256(repr((ACTION_FOLDER, options)).encode()).hexdigest()
        self._image = f"localhost/memsuite-action:{recipe[:16]}"
        # Only the names are passed. Docker keeps these arguments out of an image's history.
        options += tuple(f"--build-arg={name}" for name in proxies.variables())
        options += _network_to_reach(proxies.addresses())
        command = ["docker", "build", *options, *self._into_the_engine, f"--tag={self._image}"]
        self._set_up(what, [*command, ACTION_FOLDER], without=["BUILDX_BUILDER"])

    @cached_property
    def _into_the_engine(self) -> list[str]:
        """The flag that makes buildx hand its image to Docker. The old builder has no --load."""
        usage = subprocess.run(["docker", "build", "--help"], capture_output=True).stdout
        return ["--load"] if b"--load " in usage else []

    def _network(self, step: ActionStep) -> Sequence[str]:
        if step != INSTALL:
            return _OFFLINE
        return _network_to_reach([self._inputs.index_url, *proxies.addresses()])

    def _mounts(self, step: ActionStep) -> Iterator[str]:
        if step == MEASURE and self._has_working_copy:
            yield _mount(f"{self._name}-working-copy", self._checkout, writable=True)
        else:
            yield _mount(f"{self._name}-checkout", self._checkout)
        if step in (INSTALL, MEASURE):
            yield _mount(f"{self._name}-cache", "/cache", writable=step == INSTALL)
        if step in (MEASURE, REPORT):
            yield _mount(f"{self._name}-out", self.out, writable=step == MEASURE)


def _mount(volume: str, target: str | Path, writable: bool = False) -> str:
    """The option is a line of CSV, so a comma or a quote in a path needs quoting."""
    line = io.StringIO()
    parts = ["type=volume", f"source={volume}", f"target={target}"]
    csv.writer(line).writerow(parts if writable else [*parts, "ro"])
    return f"--mount={line.getvalue().rstrip()}"


def _network_to_reach(addresses: Sequence[str]) -> tuple[str, ...]:
    """A container's own loopback is not the runner's."""
    return ("--network=host",) if any(map(_is_on_runner, addresses)) else ()


def _is_on_runner(address: str) -> bool:
    try:
        host = urlsplit(address).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _quietly(*arguments: str) -> int:
    command = ["docker", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode
