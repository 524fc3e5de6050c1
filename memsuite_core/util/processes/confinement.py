"""Limits where a store's processes can write, by Linux's Landlock. Reading stays as it is."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from landlockpy import AccessFS, AccessNet, Ruleset

Result = TypeVar("Result")

_IN_A_FILE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_IN_A_FOLDER = (
    _IN_A_FILE
    | (AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.MAKE_SYM | AccessFS.MAKE_SOCK)
    | (AccessFS.MAKE_FIFO | AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK)
    | (AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER)
)
_DENIED = re.compile(r"permission denied|\bEACCES\b|AccessDenied|read-only file system", re.I)
# SQLite does not pass the system's words on.
_MAYBE_DENIED = re.compile(r"unable to open database|readonly database|SQLITE_(CANTOPEN|READONLY)")
_ADVICE = (
    " (memsuite lets a store write only in its own folders. If this was a write elsewhere, list "
    "that path under `writable` in the target file, or add `build` to run the store in a copy)"
)


@cache
def is_available() -> bool:
    """Whether Landlock works, with REFER: without that, it forbids moves between folders."""
    try:
        with _ruleset() as ruleset:
            is_recent = AccessFS.REFER in ruleset.handled_fs
        return is_recent and start_confined(lambda: True, ())
    except OSError:
        return False


def start_confined(start: Callable[[], Result], writable: Iterable[Path]) -> Result:
    """Landlock binds a thread and all that it starts, so `start` runs in a thread of its own."""

    def restrict_and_start() -> Result:
        with _ruleset() as ruleset:
            for path in filter(Path.exists, writable):
                ruleset.allow_path(path, _IN_A_FOLDER if path.is_dir() else _IN_A_FILE)
            ruleset.restrict()
        return start()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(restrict_and_start).result()


def is_denial(words: str) -> bool:
    """Whether a store's message is the operating system's for a denied write."""
    return bool(_DENIED.search(words))


def with_advice(words: str) -> str:
    """A store's words, and what to do if they come from a write that was denied."""
    is_wanted = (is_denial(words) or _MAYBE_DENIED.search(words)) and _ADVICE not in words
    return words + _ADVICE if is_wanted else words


def _ruleset() -> Ruleset:
    return Ruleset(handled_fs=_IN_A_FOLDER, handled_net=AccessNet.NONE)
