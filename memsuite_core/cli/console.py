"""Messages for the person who runs the command. They go to stderr; results go to stdout."""

import os
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from memsuite_core.util.files.streams import STDOUT, descriptor_of
from memsuite_core.util.lazy import LoadedOnUse
from memsuite_core.util.words import printable_lines

if TYPE_CHECKING:
    import tqdm
else:
    tqdm = LoadedOnUse("tqdm")


def say(message: str) -> None:
    # A progress bar must leave its line first, and is drawn again below the message.
    with tqdm.tqdm.external_write_mode(sys.stderr) if is_terminal() else nullcontext():
        sys.stderr.write(printable_lines(message) + "\n")
        sys.stderr.flush()


def progress_bar(title: str, total: int, layout: str) -> "tqdm.tqdm[NoReturn]":
    """A bar that leaves no line behind."""
    return tqdm.tqdm(
        desc=title, total=total, bar_format=layout, file=sys.stderr, leave=False, dynamic_ncols=True
    )


def is_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def show(text: str, beside: Iterable[Path | None]) -> None:
    """Prints a result for people. It goes to stderr if one of the files `beside` is stdout."""
    is_taken = any(path and descriptor_of(path) == STDOUT for path in beside)
    (sys.stderr if is_taken else sys.stdout).write(text)


def progress(target: str, message: str) -> None:
    say(f"{target}: {message}")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
