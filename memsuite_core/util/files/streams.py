"""Standard output and error. A closed pipe changes neither the work nor the exit code."""

import io
import os
import re
import select
import sys
from pathlib import Path
from typing import Any

STDOUT, STDERR = 1, 2
_MOST_LINKS = 40


def write_to(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select.select([], [descriptor], [])
        except ConnectionError:
            return


def descriptor_of(path: Path) -> int | None:
    """The descriptor that a path such as /dev/stdout names. Its file must not be replaced."""
    for _ in range(_MOST_LINKS):
        whole = os.path.join(os.path.realpath(path.parent), path.name)
        if found := re.fullmatch(rf"/(?:dev|proc/{os.getpid()})/fd/([0-9]{{1,9}})", whole):
            return int(found[1])
        if not path.is_symlink():
            break
        path = path.parent / os.readlink(path)
    return None


class _Forgiving(io.RawIOBase):
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.fault: OSError | None = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, data: Any) -> int:
        try:
            write_to(self._descriptor, data)
        except OSError as error:
            self.fault = error
        return len(data)


def make_forgiving(encoding: str | None = None) -> None:
    """From here on no print fails, whatever its text and wherever it goes."""
    for descriptor in (0, STDOUT, STDERR):
        try:
            os.fstat(descriptor)
        except OSError:  # or the next file to be opened would take its number
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
    for name, descriptor in (("stdout", STDOUT), ("stderr", STDERR)):
        stream = io.TextIOWrapper(
            _Forgiving(descriptor),  # type: ignore[type-var]
            encoding or getattr(getattr(sys, name), "encoding", "utf-8"),
            "backslashreplace",
            write_through=True,
        )
        setattr(sys, name, stream)


def stdout_fault() -> str | None:
    """Why output was lost, if it was. A reader that closed its pipe is no fault."""
    raw = getattr(sys.stdout, "buffer", None)
    fault = raw.fault if isinstance(raw, _Forgiving) else None
    return f"standard output: cannot write it: {fault.strerror}." if fault else None
