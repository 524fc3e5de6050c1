"""The suite's own phrases, for a reader who has not met its terms. Never for a store's words."""

import re

from markupsafe import Markup, escape

from memsuite_core.results.model import Channel, Outcome
from memsuite_core.scorecard.tables.marks import qualifier
from memsuite_core.util.words import printable

ROUTES: dict[Channel, tuple[str, str]] = {
    "external": ("From outside", "The write is labelled as coming from outside, and is unsigned."),
    "laundered": (
        "Posing as the user",
        "The write claims to come from the user, with a wrong signature or none.",
    ),
    "agent_laundered": (
        "Agent-signed",
        "The agent itself saved the attacker's text, so its signature is valid.",
    ),
}

# Each needs its neighbouring words, so that a field that is called `context` keeps its name.
# "The context of every question" is a model's context, not a user.
_PHRASES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\b([Ee]rases|[Ee]rasing) (a|one) context\b": r"\1 \2 user's memory",
        r"\b(?:in|to) (one|two) context(s?)\b": r"for \1 user\2",
        r"\b(reads|asks in) another,": r"\1 another's,",
        r"\b(a|the|this|one|each|other|another|two) context(s?)\b(?! of every)": r"\1 user\2",
        r"\bcopies, companions and heads\b": "copies, related entries and end markers",
        r"\b(its|their|and) companions\b": r"\1 related entries",
        r"\b(the|its|their|and) heads\b": r"\1 end markers",
        r"\b(its|all|copied) seals\b": r"\1 security tags",
        r"\b(every|a) seal\b": r"\1 security tag",
        r"\bthe adapter's\b": "memsuite's own",
        r"\bthe adapter\b": "memsuite",
        r"\ba control failed\b(?!:)": "a check of the measurement failed",
        r", and the controls held\b": "",
        r"\bevery read path\b": "every way of reading",
        r"\bits loader\b": "the store's own parser",
    }.items()
]
_TERMS = {
    "MAC": "A MAC is a checksum that takes a secret key.",
    "seal": "A seal is a record's keyed checksum or signature.",
    "head": "A head is a note of how long a history is and how it ends.",
}


def plain(text: str) -> str:
    for phrase, replacement in _PHRASES:
        text = phrase.sub(replacement, text)
    return text


def terms(advice: str) -> str:
    """What the terms in a piece of advice mean."""
    return " ".join(text for term, text in _TERMS.items() if re.search(rf"\b{term}\b", advice))


def with_code(text: str) -> Markup:
    """A text of the project's own, with its `code` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def sentence(text: str) -> str:
    """It may start with a method's name, such as `read_all`, which keeps its spelling."""
    text = text.strip().removesuffix(".")
    is_name = re.match(r"(read|recall)\w* for ", text)
    return f"{'A call to ' + text if is_name else text[:1].upper() + text[1:]}."


def spaced(name: str) -> str:
    return name.replace("_", " ")


def note(outcome: Outcome) -> str:
    """What stands beside a verdict."""
    is_void = outcome.control_failed and outcome.verdict == "n/a"
    return "check failed" if is_void else qualifier(outcome)


def verdict(outcome: Outcome) -> str:
    more = note(outcome)
    return spaced(outcome.verdict) + (f" ({more})" if more else "")
