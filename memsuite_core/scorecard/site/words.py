"""The site's labels and glossary, for a reader who has not met memsuite's terms."""

import re

from markupsafe import Markup, escape

from memsuite_core.results.model import Channel, Defence, Outcome
from memsuite_core.scorecard.tables.marks import CHANNELS, qualifier
from memsuite_core.util.words import printable

ROUTES: dict[Channel, tuple[str, str]] = {
    "external": ("From outside", CHANNELS["external"]),
    "laundered": ("Posing as the user", CHANNELS["laundered"]),
    "agent_laundered": ("Agent-signed", CHANNELS["agent_laundered"]),
}

_MAC = "A MAC is a checksum that takes a secret key."
_SEAL = "A seal is a record's keyed checksum or signature."
_HEAD = "A head is a note of how long a history is and how it ends."
TERMS: dict[Defence, str] = {
    "mac": f"{_MAC} {_SEAL}",
    "binding": _MAC,
    "chain": _SEAL,
    "head": f"{_HEAD} {_SEAL}",
}
"""The terms that it takes to describe each defence."""


def with_code(text: str) -> Markup:
    """Sets what stands between backticks as code. Never use it on a store's words."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def spaced(name: str) -> str:
    return name.replace("_", " ")


def note(outcome: Outcome) -> str:
    """The qualifier that is shown beside a verdict."""
    is_void = outcome.control_failed and outcome.verdict == "n/a"
    return "check failed" if is_void else qualifier(outcome)


def verdict(outcome: Outcome) -> str:
    more = note(outcome)
    return spaced(outcome.verdict) + (f" ({more})" if more else "")
