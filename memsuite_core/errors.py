"""Faults that the user can mend. They are shown as one message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(Exception):
    """Bad input or a failed install: exit 2. The message names the cause and the fix."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence that points from a wrong name to the nearest real one."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    if not by_folded:
        return "There are none."
    return f"Choose from: {', '.join(sorted(by_folded.values())[:40])}."
