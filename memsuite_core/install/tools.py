"""Runs uv and a target's own commands: the only steps that may use the network."""

import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from uv import find_uv_bin

from memsuite_core.install.cache import cache_root, mark_as_cache, users_cache
from memsuite_core.install.uv_settings import write_settings
from memsuite_core.target.target import Target
from memsuite_core.target.templates import fill
from memsuite_core.util.errors import BadKey
from memsuite_core.util.processes.workspace import Workspace

_HEARTBEAT_SECONDS = 15
_MOST_SECONDS = 3600
_PIP_TO_UV = {"PIP_INDEX_URL": "UV_INDEX_URL", "PIP_EXTRA_INDEX_URL": "UV_EXTRA_INDEX_URL"}
_HINTS = {
    "setup": (
        r"(?i)read-only file system|\bEROFS\b",
        "Move a command that writes in the checkout to `build`, which gets a copy",
    ),
    "build": (
        r"(?s)^> .*: (command )?not found|Cannot find (module|package)",
        "Its copy of the checkout has no node_modules, unless a command such as `npm ci` makes it",
    ),
}


class StepFailed(BadKey):
    """The command that carries out this key, such as `install` or `build`, has failed."""


class Tools:
    def __init__(
        self,
        target: Target,
        workspace: Workspace,
        progress: Callable[[str], None],
        relocate: Callable[[Path], Path] = lambda folder: folder,
    ) -> None:
        """`relocate` maps a folder of the checkout to the folder in which commands run."""
        self.progress = progress
        self.scratch = workspace.path
        self._target = target
        self._workspace = workspace
        self._relocate = relocate
        self._uv_project = workspace.path / "settings"
        write_settings(target, self._uv_project)

    def folder_for(self, key: str) -> Path:
        return self._relocate(self._target.folder_of(key))

    def uv(self, key: str, *arguments: str | Path) -> str:
        options = ("--color=never", "--no-progress", f"--project={self._uv_project}")
        return self.run(key, [find_uv_bin(), *options, *arguments], {"UV_NO_WRAP": "1"})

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
        status, output, errors = self._attempt(key, command, env)
        if status != 0:
            said = _without_passwords("\n".join(filter(None, [output[-1000:].strip(), errors])))
            how = "did not finish within an hour" if status is None else f"failed (status {status})"
            pattern, hint = _HINTS.get(key, ("", ""))
            if hint and re.search(pattern, said):
                how += f". {hint}"
            message = f"the {key} step {how}. It said:\n{said}"
            raise StepFailed(str(self._target.problem(self._blamed(key, said), message)), key)
        return output

    def output_of(self, key: str, command: Sequence[str | Path]) -> str | None:
        """Its standard output, or None if it fails."""
        status, output, _ = self._attempt(key, command, None)
        return output if status == 0 else None

    def _blamed(self, key: str, said: str) -> str:
        """The key to blame. It is `version` if that was overridden and the step failed on it."""
        version = self._target.spec.version
        is_chosen = version and version in said and self._target.is_nearer("version", than=key)
        return "version" if is_chosen else key

    def _attempt(
        self, key: str, command: Sequence[str | Path], env: Mapping[str, str] | None
    ) -> tuple[int | None, str, str]:
        indexes = {uv: os.environ[pip] for pip, uv in _PIP_TO_UV.items() if os.environ.get(pip)}
        variables = {**indexes, **os.environ, "TMPDIR": str(self.scratch), **(env or {})}
        if not users_cache():  # uv and npm keep theirs under HOME
            mark_as_cache(cache_root())
            variables["HOME"] = str(cache_root() / "home")
            os.makedirs(variables["HOME"], exist_ok=True)
        with (self.scratch / "output").open("w+", encoding="utf-8", errors="replace") as output:
            process = self._workspace.start(
                command, cwd=self.folder_for(key), env=variables, stdout=output.fileno()
            )
            status = None
            for waited in range(_HEARTBEAT_SECONDS, _MOST_SECONDS, _HEARTBEAT_SECONDS):
                if (status := process.wait(_HEARTBEAT_SECONDS)) is not None:
                    break
                self.progress(f"still installing ({waited} s)")
            process.stop()
            output.seek(0)
            return status, output.read(1 << 20), process.log.last_lines(20)


def _without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "***@", text)
