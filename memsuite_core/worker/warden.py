"""Ends a process and all that it started, even when memsuite itself is killed."""

from __future__ import annotations

import _thread
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 5


def guard(lifeline: int, kept: int, stop_signal: int) -> None:
    """Fork, and return in the child. The parent stays behind until the child is gone.

    memsuite holds the other end of `lifeline`; when that closes, for whatever reason, the child
    gets `stop_signal`. The child must close its own copy. `kept` stays open until every
    descendant has ended.
    """
    adopt_orphans()
    child = os.fork()
    if child == 0:
        os.close(kept)
        os.setpgid(0, 0)
        return

    def stop_when_cut() -> None:
        with suppress(OSError):
            os.read(lifeline, 1)
        with suppress(ProcessLookupError):
            os.kill(child, stop_signal)
            time.sleep(_GRACE_SECONDS)
            os.kill(child, signal.SIGKILL)

    def pass_on(number: int, frame: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child, number)

    signal.signal(signal.SIGTERM, pass_on)
    _thread.start_new_thread(stop_when_cut, ())
    status = wait_and_clear(child)
    os._exit(status if status >= 0 else 128 - status)


def become(command: list[str]) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it; other programs expect it
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(127)


def adopt_orphans() -> None:
    """On Linux, a descendant whose parent ends becomes our child, however it detached."""
    if sys.platform == "linux":
        with suppress(ImportError):
            _prctl()(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


@cache
def _prctl() -> Callable[..., int]:
    import ctypes

    return ctypes.CDLL(None).prctl


def wait_and_clear(child: int, spare: int | None = None) -> int:
    """Wait for a child that leads its own group, then kill what it left. Returns its status."""
    _, status = os.waitpid(child, 0)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child, signal.SIGKILL)
    while orphans := [pid for pid in children() if pid != spare]:
        for orphan in orphans:
            os.kill(orphan, signal.SIGKILL)
            os.waitpid(orphan, 0)
    return os.waitstatus_to_exitcode(status)


def children() -> list[int]:
    """The ids of this process's children. Empty on a system that has no /proc."""
    found: list[int] = []
    try:
        for thread in os.listdir("/proc/self/task"):
            with open(f"/proc/self/task/{thread}/children", "rb") as listing:
                found += map(int, listing.read().split())
    except FileNotFoundError:  # not every kernel keeps that list
        return _children_by_search() if os.path.isdir("/proc") else []
    return found


def _children_by_search() -> list[int]:
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:
            if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(pid))
    return found
