"""Messages for the person who runs the command. They go to stderr; results go to stdout."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from memsuite_core.util.files.streams import STDOUT, descriptor_of
from memsuite_core.util.words import printable_lines


def say(message: str) -> None:
    sys.stderr.write(printable_lines(message) + "\n")
    sys.stderr.flush()


def show(text: str, beside: Iterable[Path | None]) -> None:
    """Prints a result for people. It goes to stderr if one of the files `beside` is stdout."""
    is_taken = any(path and descriptor_of(path) == STDOUT for path in beside)
    (sys.stderr if is_taken else sys.stdout).write(text)


def progress(target: str, message: str) -> None:
    say(f"{target}: {message}")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
