"""The lines that GitHub's runner obeys. Needs only the standard library."""

from typing import Literal

from memsuite_core.util.words import shortened

Level = Literal["error", "warning", "notice"]

_MESSAGE_CHARACTERS = 4096
_TITLE_CHARACTERS = 255


def annotation(level: Level, title: str, message: str) -> str:
    """One line, whatever the title and the message hold."""
    title = _escape(title, _TITLE_CHARACTERS).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} title={title}::{_escape(message, _MESSAGE_CHARACTERS)}"


def _escape(text: str, limit: int) -> str:
    text = shortened(text.replace("##[", "## ["), limit)
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
