"""Finds a server's program, and runs it: in a folder of its own, on loopback, and not as root."""

import os
import re
import shutil
import signal
import socket
import stat
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.install import conda
from memsuite_core.util.errors import UsageError
from memsuite_core.util.processes.interrupts import raise_if_interrupted
from memsuite_core.util.processes.workspace import Process, Workspace

LOOPBACK = "127.0.0.1"
SECONDS_TO_ANSWER = 120

_NOBODY = 65534
_PORTS_TO_TRY = 5
_ANY_LINE = re.compile("")
_LINES_TO_SEARCH = 500
_AS_NOBODY = (
    f"import os, sys; os.setgroups([]); os.setgid({_NOBODY}); os.setuid({_NOBODY}); "
    "os.execv(sys.argv[1], sys.argv[1:])"
)


@dataclass(frozen=True)
class Program:
    """A server that is one program: found on PATH, or else fetched from conda-forge."""

    names: tuple[str, ...]
    """Any of these will do. conda-forge has the first."""
    conda_package: str
    if_missing: str

    def find(self) -> Path:
        if not (found := self._on_this_machine()):
            raise UsageError(self.if_missing)
        # Not resolved: Debian's Redis is a link to a program that acts on the name it is called by.
        return Path(found).absolute()

    def to_fetch(self, extensions: Sequence[str]) -> Sequence[str]:
        return () if self._on_this_machine() else (self.conda_package,)

    def _on_this_machine(self) -> str | Path | None:
        fetched = conda.fetched((self.conda_package,))
        on_path = next(filter(None, map(shutil.which, self.names)), None)
        return on_path or (fetched and fetched / self.names[0])


def anyone_can_run(program: Path) -> bool:
    paths = (program, *program.parents, *program.resolve().parents)
    return all(path.stat().st_mode & stat.S_IXOTH for path in paths)


class ServerHost:
    def __init__(
        self, workspace: Workspace, name: str, as_nobody: bool, telling: re.Pattern[str] = _ANY_LINE
    ) -> None:
        """`telling` matches the lines of its log that are worth quoting after a failure."""
        self._telling = telling
        self._env = {"PATH": os.defpath, "LC_ALL": "C"}
        if libraries := os.environ.get("LD_LIBRARY_PATH"):
            self._env["LD_LIBRARY_PATH"] = libraries
        self._workspace = workspace
        self._name = name
        self._as_nobody = as_nobody
        self._folder = workspace.path / "server"
        self._folder.mkdir(stat.S_IRWXU)
        self._hand_over(self._folder)
        self._handle: int | None = os.open(self._folder, os.O_RDONLY)
        self._server: Process | None = None
        # The folders above are closed to other users, so `nobody` comes in by an open descriptor.
        self.folder = f"/proc/self/fd/{self._handle}" if as_nobody else str(self._folder)
        """The server's folder, by the path that its programs must use."""

    def write(self, name: str, text: str) -> str:
        """Make a file in the server's folder. Secrets go here, since `ps` shows arguments."""
        (self._folder / name).touch(stat.S_IRUSR | stat.S_IWUSR)
        (self._folder / name).write_text(text)
        self._hand_over(self._folder / name)
        return f"{self.folder}/{name}"

    def run(self, command: Sequence[str | Path]) -> None:
        process = self._start(command, signal.SIGTERM)
        status = process.wait(SECONDS_TO_ANSWER)
        process.stop()
        if status != 0:
            raise self._failure(process)

    def serve(
        self, command: Callable[[int], Sequence[str | Path]], ready_line: str, stop_signal: int
    ) -> int:
        """Start the server on a free port, and return that port once it logs `ready_line`.

        Probing the port would not do: until then, another program may have taken it.
        """
        for _ in range(_PORTS_TO_TRY):
            port = _free_port()
            server = self._server = self._start(command(port), stop_signal)
            deadline = time.monotonic() + SECONDS_TO_ANSWER
            while not server.ended and time.monotonic() < deadline:
                if ready_line in server.log.since(0):
                    return port
                time.sleep(0.005)
            server.stop()
            raise_if_interrupted()
            if "already in use" not in server.log.since(0):
                break
        raise self._failure(server)

    def broke(self, cause: str) -> UsageError:
        raise_if_interrupted()
        return UsageError(
            f"the throwaway {self._name} server failed: {cause}. If the disk is full, make room or "
            f"point TMPDIR elsewhere.\n{self._said(self._server, 3) if self._server else ''}"
        )

    def stop(self) -> None:
        if self._server:
            self._server.stop()
        if self._handle is not None:
            os.close(self._handle)
            self._handle = None

    def _start(self, command: Sequence[str | Path], stop_signal: int) -> Process:
        assert self._handle is not None
        prefix = [sys.executable, "-I", "-S", "-c", _AS_NOBODY] if self._as_nobody else []
        return self._workspace.start(
            [*prefix, *command],
            cwd=Path("/"),
            env=self._env,
            pass_fds=[self._handle],
            stop_signal=stop_signal,
        )

    def _hand_over(self, path: Path) -> None:
        if self._as_nobody:
            os.chown(path, _NOBODY, _NOBODY)

    def _said(self, process: Process, count: int) -> str:
        lines = process.log.last_lines(_LINES_TO_SEARCH).splitlines()
        return "\n".join((list(filter(self._telling.search, lines)) or lines)[-count:])

    def _failure(self, process: Process) -> UsageError:
        said = self._said(process, 6) or "It printed nothing."
        return UsageError(f"the throwaway {self._name} server did not start:\n{said}")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])
