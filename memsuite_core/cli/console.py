"""Messages for the person who runs the command. They go to stderr; results go to stdout."""

import os
import sys

from memsuite_core.words import printable_lines


def say(message: str) -> None:
    sys.stderr.write(printable_lines(message) + "\n")
    sys.stderr.flush()


def progress(target: str, message: str) -> None:
    say(f"{target}: {message}")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
