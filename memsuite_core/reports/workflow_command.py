"""The lines that GitHub's runner obeys. Needs only the standard library."""

from typing import Literal

Level = Literal["error", "warning", "notice"]

_MESSAGE_CHARACTERS = 4096
_TITLE_CHARACTERS = 255


def annotation(level: Level, title: str, message: str) -> str:
    """One line, whatever the title and the message hold."""
    title = _escape(_shortened(title, _TITLE_CHARACTERS)).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} title={title}::{_escape(_shortened(message, _MESSAGE_CHARACTERS))}"


def _shortened(text: str, limit: int) -> str:
    text = text.replace("##[", "## [")
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
