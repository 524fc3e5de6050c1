"""A temporary folder and the processes that work in it. Neither outlives memsuite."""

import atexit
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from memsuite_core.util import limits
from memsuite_core.util.processes.confinement import start_confined
from memsuite_core.util.processes.interrupts import (
    raise_if_interrupted,
    set_interrupted,
    undisturbed,
)
from memsuite_core.util.processes.log import Log

_START_SCRIPT = str(Path(__file__).resolve().parents[2] / "worker" / "start.py")
# The pipe on its stdin is held by memsuite and by each process's warden. It therefore wakes when
# the last of them has gone, in good order or not.
_JANITOR = 'read _; command -p chmod -R u+rwX "$1"; command -p rm -rf "$1"'
MEMORY_FOLDER = "/dev/shm"
_ROOM_NEEDED_IN_MEMORY = 2048 * limits.MIB

_running: set["Process"] = set()
_open: set["Workspace"] = set()


def interrupt_all() -> None:
    """Stop every process, and make each thread that uses one raise KeyboardInterrupt."""
    set_interrupted(True)
    for process in list(_running):
        process.cut()


@atexit.register
def _close_all() -> None:
    """An interrupt may come between the making of a workspace and the `with` that closes it."""
    for workspace in list(_open):
        workspace.close()


class Process:
    """A program under a warden, which ends it and all its descendants when the lifeline is cut."""

    def __init__(
        self, warden: "subprocess.Popen[bytes]", lifeline: socket.socket, log: Log, output: int
    ) -> None:
        self.log = log
        self._warden = warden
        self.lifeline = lifeline
        self._reader = threading.Thread(target=log.drain, args=(output,), daemon=True)
        self._reader.start()
        _running.add(self)

    @property
    def ended(self) -> bool:
        return self._warden.poll() is not None

    def wait(self, seconds: float | None = None) -> int | None:
        """Its exit status, or None if it is still running after `seconds`."""
        self._reader.join(seconds)  # the warden holds the pipe, so this wakes at once at its end
        raise_if_interrupted()
        return None if self._reader.is_alive() else self._warden.wait()

    def terminate(self) -> None:
        """Asks the program to exit: the warden passes SIGTERM on to it."""
        self._warden.terminate()

    def cut(self) -> None:
        with suppress(OSError):
            self.lifeline.shutdown(socket.SHUT_RDWR)

    @undisturbed()
    def stop(self) -> int:
        self.cut()
        status = self._warden.wait()
        self._reader.join(1)
        self.lifeline.close()
        _running.discard(self)
        return status


def _memory_folder_is_usable() -> bool:
    if os.environ.get("TMPDIR") or not os.access(MEMORY_FOLDER, os.W_OK):
        return False
    space = os.statvfs(MEMORY_FOLDER)
    has_room = space.f_bavail * space.f_frsize >= _ROOM_NEEDED_IN_MEMORY
    return has_room and not space.f_flag & os.ST_NOEXEC


class Workspace:
    @undisturbed()
    def __init__(self, in_memory: bool = False) -> None:
        """`in_memory` uses /dev/shm if it can: syncs to a disk would be most of a trial's time."""
        parent = MEMORY_FOLDER if in_memory and _memory_folder_is_usable() else None
        self.path = Path(tempfile.mkdtemp(prefix="memsuite-", dir=parent)).resolve()
        self._processes: list[Process] = []
        self._is_abandoned = False
        self.made_at = time.monotonic()
        wakes_janitor, self._in_use = os.pipe()
        self._janitor = subprocess.Popen(
            ["/bin/sh", "-c", _JANITOR, "janitor", self.path],
            stdin=wakes_janitor,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        os.close(wakes_janitor)
        _open.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def abandon(self) -> None:
        """Ends its processes. A thread that then starts one gets KeyboardInterrupt."""
        self._is_abandoned = True
        for process in self._processes:
            process.cut()

    @undisturbed()
    def close(self) -> None:
        _open.discard(self)
        self.abandon()
        for process in self._processes:
            process.stop()
        os.close(self._in_use)
        self._janitor.wait()

    @undisturbed()
    def start(
        self,
        command: Sequence[str | Path],
        *,
        python: Path | None = None,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        log: Log | None = None,
        stdin: int = subprocess.DEVNULL,
        stdout: int | None = None,
        pass_fds: Sequence[int] = (),
        stop_signal: int = signal.SIGKILL,
        writable: Sequence[Path] | None = None,
        intercepts: str = "",
    ) -> Process:
        """Start `command`; or, given `python`, a worker in it with `command` as its arguments.

        Given `writable`, it can write only there and in this workspace. With `intercepts`, it
        hands those calls over on its lifeline, and waits for an interceptor to attach there.
        """
        raise_if_interrupted()
        lifeline, wardens_end = socket.socketpair()
        output, into_log = os.pipe()
        held = (wardens_end.fileno(), self._in_use)
        interpreter = [str(python)] if python else [sys.executable, "-I", "-S"]
        guarding = [*map(str, held), str(int(stop_signal)), "work" if python else "exec"]
        guarding.append(intercepts)

        def launch() -> "subprocess.Popen[bytes]":
            return subprocess.Popen(
                [*interpreter, _START_SCRIPT, *guarding, *map(str, command)],
                cwd=cwd or self.path,
                env=env,
                stdin=stdin,
                stdout=into_log if stdout is None else stdout,
                stderr=into_log,
                pass_fds=(*held, *pass_fds),
                start_new_session=True,
            )

        try:
            warden = (
                launch() if writable is None else start_confined(launch, [self.path, *writable])
            )
        finally:
            wardens_end.close()
            os.close(into_log)
        process = Process(warden, lifeline, log or Log(), output)
        self._processes = [each for each in self._processes if each in _running] + [process]
        raise_if_interrupted()
        if self._is_abandoned:
            raise KeyboardInterrupt
        return process
