"""Imports the store once, then serves one phase, or forks a new process for each."""

from __future__ import annotations

import gc
import json
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import warden
from .loading import Library, Problem
from .notice import NOTICE
from .overhearing import overhear_logging
from .phase import describe, serve


def run(socket_fd: str, settings_json: str) -> None:
    connection = socket.socket(fileno=int(socket_fd))
    connection.set_inheritable(False)
    settings = json.loads(settings_json)
    # What an import makes lives on. Collecting meanwhile wastes time, and collecting later would
    # make each fork copy the pages.
    gc.disable()
    try:
        library = Library(settings)
    except Problem as problem:
        _send(connection, {"key": problem.key, "problem": str(problem), "missing": problem.missing})
        os._exit(0)
    overhear_logging(settings["has_alarms"])
    gc.freeze()
    gc.enable()
    gc.collect()  # empties the free lists once, which each fork would otherwise do at its close
    hazard = _fork_hazard(settings["root"])
    _send(
        connection,
        {
            "version": library.version,
            "methods": library.methods(),
            "read_paths": library.further_read_paths(),
            "hazard": hazard,
        },
    )
    if settings["fork"]:
        _fork_for_each_phase(connection, library)
    else:
        _serve_and_exit(connection, library, is_idle=lambda: False)


def _fork_for_each_phase(connection: socket.socket, library: Library) -> None:
    """A spare process always waits, untouched, for `open`; so no phase waits for a fork."""
    warden.adopt_orphans()
    _flush_output()
    spare = _fork(connection, library)
    while True:
        current, spare = spare, _fork(connection, library)
        connection.sendall(NOTICE.pack(current, warden.wait_and_clear(current, spare)))


def _fork(connection: socket.socket, library: Library) -> int:
    ours, theirs = socket.socketpair()
    child = os.fork()
    if child == 0:
        os.setpgid(0, 0)
        warden.adopt_orphans()
        connection.close()
        ours.close()
        _serve_and_exit(theirs, library, _watch_for_leftovers())
    with ours, theirs:
        socket.send_fds(connection, [NOTICE.pack(child, 0)], [ours.fileno()])
    return child


def _watch_for_leftovers() -> Callable[[], bool]:
    """Returns a check that the phase has left no file, socket, thread or process behind."""
    if not os.path.isdir("/proc/self/task"):
        return lambda: False
    descriptors = os.listdir("/proc/self/fd")
    return lambda: (
        os.listdir("/proc/self/fd") == descriptors
        and len(os.listdir("/proc/self/task")) == 1
        and not warden.children()
    )


def _serve_and_exit(
    connection: socket.socket, library: Library, is_idle: Callable[[], bool]
) -> None:
    status = 0
    try:
        serve(connection, library, is_idle)
    except BaseException as error:
        print(describe(error), file=sys.stderr)
        status = 1
    finally:
        _flush_output()
        os._exit(status)


def _fork_hazard(root: str) -> str | None:
    """Why a fork of this process would not be a real restart, if it would not."""
    if not os.path.isdir("/proc/self/task"):
        return "forking is safe only on Linux"
    if threading.active_count() > 1 or len(os.listdir("/proc/self/task")) > 1:
        return "its import starts threads"
    if warden.children():
        return "its import starts processes"
    for fd in os.listdir("/proc/self/fd"):
        with suppress(OSError):
            if os.readlink(f"/proc/self/fd/{fd}").startswith(root):
                return "its import leaves files open"
    return None


def _send(connection: socket.socket, message: dict[str, Any]) -> None:
    connection.sendall(json.dumps(message).encode() + b"\n")
    connection.recv(1)  # wait until it is read, so that it never runs together with what follows


def _flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
