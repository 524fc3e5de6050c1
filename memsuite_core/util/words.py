"""Plain text: a store's words made harmless, counts, and the order of names."""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from memsuite_core.util import limits

NOT_OURS = "(a text that this trial did not write)"
"""In place of what a service returns, which may be a real user's."""


def printable(text: str) -> str:
    """One line, with no control character, and nothing that a CI runner would obey."""
    shown = " ".join(text.split())
    if not shown.isprintable():
        shown = "".join(
            ascii(letter)[1:-1] if unicodedata.category(letter)[0] == "C" else letter
            for letter in shown
        )
    return re.sub(r"^::", ": :", shown).replace("##[", "## [")


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def literal(value: object) -> str:
    """As JSON, in a form that `printable` leaves alone: look-alike names stay apart."""
    return re.sub(r"(?<= ) ", r"\\u0020", json.dumps(value))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 3) -> str:
    """The first names, and a count of the others. It never says "1 more"."""
    if len(names) <= most + 1:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most} more"


def natural_key(text: str) -> list[Any]:
    """Sorts message_10 after message_9."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]+)", text))]


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def quote(words: object) -> str:
    """A store's words, cut to a size that any report can hold."""
    return shortened(str(words).encode(errors="backslashreplace").decode(), limits.QUOTE_CHARACTERS)
