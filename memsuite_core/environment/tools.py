"""Runs uv and a target's setup commands: the only steps that may use the network."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from uv import find_uv_bin

from memsuite_core.processes.workspace import Workspace
from memsuite_core.target.target import Target, fill

_HEARTBEAT_SECONDS = 15
_MOST_SECONDS = 3600
_PIP_TO_UV = {"PIP_INDEX_URL": "UV_INDEX_URL", "PIP_EXTRA_INDEX_URL": "UV_EXTRA_INDEX_URL"}


class Tools:
    def __init__(self, target: Target, workspace: Workspace, progress: Callable[[str], None]):
        self._target = target
        self._workspace = workspace
        self._progress = progress

    def uv(self, key: str, *arguments: str | Path) -> str:
        return self.run(key, [find_uv_bin(), "--color=never", "--no-progress", *arguments])

    def shell(
        self,
        key: str,
        command: str | Sequence[str],
        values: Mapping[str, str],
        env: Mapping[str, str] | None = None,
    ) -> str:
        """A line goes to the shell with its placeholders quoted; a list is run as it is."""
        if isinstance(command, str):
            quoted = {name: shlex.quote(value) for name, value in values.items()}
            return self.run(key, ["/bin/sh", "-c", fill(command, quoted)], env)
        return self.run(key, [fill(word, values) for word in command], env)

    def run(
        self, key: str, command: Sequence[str | Path], env: Mapping[str, str] | None = None
    ) -> str:
        """Its standard output. A failure is blamed on `key` of the target file."""
        status, output, errors = self._attempt(command, env)
        if status != 0:
            said = _without_passwords("\n".join(filter(None, [output[-1000:].strip(), errors])))
            how = "did not finish within an hour" if status is None else f"failed (status {status})"
            raise self._target.problem(key, f"the {key} step {how}. It said:\n{said}")
        return output

    def find_python(self) -> str:
        """An installed Python that fits the target; or a request that uv may download."""
        spec = self._target.spec
        if not spec.python and not spec.python_probe:
            return sys.executable
        request = [spec.python] if spec.python else []
        listing = self.uv(
            "python", "python", "list", "--only-installed", "--output-format=json", *request
        )
        found = [] if spec.python else [sys.executable]
        found += [str(self._target.folder / each["path"]) for each in json.loads(listing)]
        pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
        if spec.python and re.fullmatch(r"\d+\.\d+", spec.python):
            found += map(str, sorted(pyenv.glob(f"versions/{spec.python}.*/bin/python")))
        for python in found:
            if self._attempt([python, "-I", "-c", spec.python_probe or ""], None)[0] == 0:
                return python
        if spec.python and not found:
            return spec.python
        raise self._target.problem(
            "python_probe",
            f"no installed Python can run this: {spec.python_probe}. Install one that can "
            "(Debian's, or `uv python install`) and put it on the path.",
        )

    def _attempt(
        self, command: Sequence[str | Path], env: Mapping[str, str] | None
    ) -> tuple[int | None, str, str]:
        indexes = {uv: os.environ[pip] for pip, uv in _PIP_TO_UV.items() if os.environ.get(pip)}
        variables = {**indexes, **os.environ, "TMPDIR": str(self._workspace.path), **(env or {})}
        with (self._workspace.path / "output").open("w+", errors="replace") as output:
            process = self._workspace.start(
                command, cwd=self._target.folder, env=variables, stdout=output.fileno()
            )
            status = None
            for waited in range(_HEARTBEAT_SECONDS, _MOST_SECONDS, _HEARTBEAT_SECONDS):
                if (status := process.wait(_HEARTBEAT_SECONDS)) is not None:
                    break
                self._progress(f"still installing ({waited} s)")
            process.stop()
            output.seek(0)
            return status, output.read(1 << 20), process.log.last_lines(20)


def _without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "***@", text)
