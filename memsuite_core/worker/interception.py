"""Makes this process, and all that it starts, wait for memsuite at each call that may write.

It can also wait at each call that looks for a file. This uses Linux's seccomp notifications,
which need no privilege and no other program.
"""

from __future__ import annotations

import os
import socket
import struct
import sys

INTERCEPT = "intercept"
"""Asks a worker for `hand_over`. It is no operation of the protocol."""
CHANGES, LOOKUPS = "changes", "lookups"
"""The calls that wait: those that may write; or these, and those that look for a file."""

# The numbers of each system call, on x86-64 and on 64-bit Arm.
_NUMBERS = {
    "write": (1, 64), "pwrite": (18, 68), "writev": (20, 66), "pwritev": (296, 70),
    "pwritev2": (328, 287), "sendfile": (40, 71), "copy_file_range": (326, 285),
    "sendto": (44, 206), "sendmsg": (46, 211), "fsync": (74, 82), "fdatasync": (75, 83),
    "truncate_path": (76, 45), "ftruncate": (77, 46), "fallocate": (285, 47), "open": (2, None),
    "creat": (85, None), "openat": (257, 56), "mkdir": (83, None), "mkdirat": (258, 34),
    "rmdir": (84, None), "unlink": (87, None), "unlinkat": (263, 35), "rename": (82, None),
    "renameat": (264, 38), "renameat2": (316, 276), "link": (86, None), "linkat": (265, 37),
    "symlink": (88, None), "symlinkat": (266, 36),
}  # fmt: skip
_LOOKUP_NUMBERS = {
    "stat": (4, None), "lstat": (6, None), "access": (21, None), "newfstatat": (262, 79),
    "faccessat": (269, 48), "faccessat2": (439, 439), "statx": (332, 291),
}  # fmt: skip
# For each processor: its column above, its audit id, and the number of `seccomp`.
_MACHINES = {"x86_64": (0, 0xC000003E, 317), "aarch64": (1, 0xC00000B7, 277)}
_IO_URING_SETUP = 425

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _NOTIFY, _NO_SUCH_CALL = 0x7FFF0000, 0x7FC00000, 0x00050000 | 38
_NO_NEW_PRIVILEGES, _SET_FILTER, _LISTEN_AND_KEEP_SPEED = 38, 1, 8 | 4
_HANDING_OVER = socket.MSG_DONTROUTE
"""Marks the one message that must pass while nobody listens yet."""


def call_names(calls: str) -> dict[int, str]:
    """The intercepted calls, by their numbers on this machine."""
    column = _MACHINES[os.uname().machine][0]
    table = {**_NUMBERS, **_LOOKUP_NUMBERS} if calls == LOOKUPS else _NUMBERS
    numbers = ((each[column], name) for name, each in table.items())
    return {number: name for number, name in numbers if number is not None}


def hand_over(channel: socket.socket, calls: str) -> None:
    """Sends memsuite the descriptor on which the calls wait, or the reason that there is none."""
    try:
        listener = _install(calls)
    except (OSError, ImportError) as error:
        channel.sendall(str(error).encode())
        return
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", listener))]
    channel.sendmsg([b"."], rights, _HANDING_OVER)
    os.close(listener)


def _install(calls: str) -> int:
    import ctypes

    if sys.platform != "linux" or os.uname().machine not in _MACHINES or sys.maxsize < 1 << 32:
        raise OSError("that needs 64-bit Linux, on x86 or Arm")
    _, audit_id, seccomp = _MACHINES[os.uname().machine]
    rules = _rules(audit_id, calls)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    program = struct.pack("HP", len(rules), ctypes.addressof(code))
    library = ctypes.CDLL(None, use_errno=True)
    library.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    numbers = map(ctypes.c_long, (seccomp, _SET_FILTER, _LISTEN_AND_KEEP_SPEED))
    if (listener := library.syscall(*numbers, program)) < 0:
        raise OSError(f"the system refused a seccomp filter ({os.strerror(ctypes.get_errno())})")
    return int(listener)


def _rules(audit_id: int, calls: str) -> list[tuple[int, int, int, int]]:
    """A classic BPF program. A rule is: what to do, how far to skip if true, if false, a value."""
    allow, notify = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _NOTIFY)
    may_create = (_IF_ANY_BIT, 0, 1, os.O_CREAT | os.O_TRUNC)
    by_argument = {"sendmsg": (2, (_IF_EQUAL, 1, 0, int(_HANDING_OVER)))}
    if calls == CHANGES:
        by_argument.update(open=(1, may_create), openat=(2, may_create))
    rules = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, audit_id), allow, (_LOAD, 0, 0, 0)]
    # Writes through io_uring would pass unseen. Its users fall back on plain calls.
    rules += [(_IF_EQUAL, 0, 1, _IO_URING_SETUP), (_RETURN, 0, 0, _NO_SUCH_CALL)]
    for number, name in call_names(calls).items():
        body = [notify]
        if name in by_argument:
            position, test = by_argument[name]
            body = [(_LOAD, 0, 0, 16 + 8 * position), test, notify, allow]
        rules += [(_IF_EQUAL, 0, len(body), number), *body]
    return [*rules, allow]
