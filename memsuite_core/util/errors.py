"""Faults that the user can mend. They are shown as one message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

# For code that may not load the results model, and so cannot use its ExitCode.
USAGE_EXIT, NO_VERDICT_EXIT = 2, 3


class UsageError(Exception):
    """Bad input or a failed install: exit 2. The message names the cause and the fix."""


class BadKey(UsageError):
    """The fault lies under one top-level key of a file. Empty for the file as a whole."""

    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence that points from a wrong name to the nearest real one."""
    names = sorted(set(known))
    if meant := nearest(name, names):
        return f"Did you mean '{meant}'?"
    return f"Choose from: {', '.join(names[:40])}." if names else "There are none."
