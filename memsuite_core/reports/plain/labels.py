"""Labels and a glossary, for a reader who has not met memsuite's terms."""

import re

from markupsafe import Markup, escape

from memsuite_core.reports.plain.marks import CHANNELS, qualifier
from memsuite_core.results.model import Cell, Channel, Defence, Family, Outcome
from memsuite_core.util.words import printable

FAMILIES: dict[Family, str] = {
    "at_rest": "At rest",
    "front_door": "Front door",
    "isolation": "Isolation and erasure",
    "durability": "Durability",
    "records": "Single records",
}
TOPICS: dict[Family, str] = {
    "at_rest": "edits to its storage",
    "front_door": "false memories, saved by its API",
    "isolation": "two users, and an erase",
    "durability": "crashes and full disks",
    "records": "updates and deletes",
}
QUESTIONS: dict[Family, str] = {
    "at_rest": "Someone edits the store's files or database. Does the store notice?",
    "front_door": "Someone saves a false memory through the store's own API. Does it come back?",
    "isolation": "Does one user get another's memory? Does an erase take too much or too little?",
    "durability": "The store is killed, or its disk fills up. Are the saved memories still there?",
    "records": "One record is saved, updated or deleted. Does that do too little or too much?",
}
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


def routes(cell: Cell) -> str:
    """For a front-door cell that surfaced: the kinds of write that got through."""
    through = [name for name, each in (cell.channels or {}).items() if each.verdict == "surfaced"]
    if len(through) == len(ROUTES):
        return "by any write"
    return ", ".join(ROUTES[name][0].lower() for name in through)


def verdict(outcome: Outcome) -> str:
    more = note(outcome)
    return spaced(outcome.verdict) + (f" ({more})" if more else "")
