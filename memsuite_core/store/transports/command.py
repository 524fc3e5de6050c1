"""Runs a `command:` target: a program in any language, started anew for each phase."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from memsuite_core.store.transports._json_lines import JsonLines
from memsuite_core.store.transports._process import ProcessConnection
from memsuite_core.store.transports.interface import Connection, Launcher, Side
from memsuite_core.target.target import Target
from memsuite_core.util.processes.log import Log
from memsuite_core.util.processes.workspace import Workspace


class CommandLauncher(Launcher):
    def __init__(
        self,
        target: Target,
        command: list[str],
        folder: Path,
        env: Mapping[str, str],
        writable: Sequence[Path] | None,
        workspace: Workspace,
        log: Log,
    ) -> None:
        program = str(folder / command[0]) if os.sep in command[0] else command[0]
        if not shutil.which(program, path=env.get("PATH")):
            raise target.problem(
                "command",
                f"'{command[0]}' is not a program on the path. Install it, or make it under "
                "`build`. In the Action, name its Debian package under system_packages.",
            )
        self._target = target
        self._command = command
        self._folder = folder
        self._env = env
        self._writable = writable
        self._workspace = workspace
        self._log = log

    def connect(self, side: Side) -> Connection:
        its_stdin, requests = os.pipe()
        replies, its_stdout = os.pipe()
        try:
            process = self._workspace.start(
                self._command,
                cwd=self._folder,
                env=self._env,
                log=self._log,
                stdin=its_stdin,
                stdout=its_stdout,
                writable=self._writable,
            )
        finally:
            os.close(its_stdin)
            os.close(its_stdout)

        def hang_up() -> None:
            os.close(requests)
            os.close(replies)

        lines = JsonLines(replies, requests, self._log.add)
        return ProcessConnection(process, lines, self._target.spec.timeout, hang_up)
