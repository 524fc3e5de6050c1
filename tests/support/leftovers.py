"""What a run has left behind. Each run under test gets a TMPDIR of its own, which marks it."""

import os
import time
from contextlib import suppress
from pathlib import Path


def processes_in(tmpdir):
    """The command lines of the processes whose environment or arguments name the folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (process / "cmdline").read_bytes()
            if os.fsencode(tmpdir) in command + (process / "environ").read_bytes():
                found.append(command)
    return found


def leftovers(tmpdir):
    return processes_in(tmpdir) + list(tmpdir.iterdir())


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
