"""Escaping for GitHub's Markdown. Needs only the standard library."""

import re
from collections.abc import Sequence

from memsuite_core.util.words import printable

# Entities rather than backslashes: they hold in tables, and a pattern for links, mentions or
# emoji no longer matches.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~$@#!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)\.(?= )"
)
_ZERO_WIDTH_SPACE = "&#8203;"


def escape(text: object) -> str:
    """Text that shows as written, on one line, and can never become markup."""

    def entity(found: re.Match[str]) -> str:
        # GitHub finds addresses and mentions after it has decoded the entities.
        breaks_link = found[0] == "@" or found.string.startswith("://", found.start())
        breaks_link |= found.string.endswith("www", 0, found.start())
        return f"&#{ord(found[0])};" + _ZERO_WIDTH_SPACE * breaks_link

    return _MARKUP.sub(entity, printable(str(text)))


def block(lines: Sequence[str]) -> str:
    """Lines to copy."""
    return fenced("\n".join(map(printable, lines)))


def fenced(text: str) -> str:
    """Inside a fence longer than any of its own, the text can never become markup."""
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}text\n{text}\n{fence}"


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table of escaped texts, without any column that is empty in every row."""
    kept = [n for n in range(len(headings)) if any(row[n] for row in rows)]
    if not kept:
        return []
    head, *body = (f"| {' | '.join(row[n] for n in kept)} |" for row in (headings, *rows))
    return [head, "|---" * len(kept) + "|", *body, ""]


def code(text: object) -> str:
    """A code span for a table cell, for text that the reader may want to copy."""
    plain = printable(str(text))
    return escape(plain) if re.search(r"[`|<>\\]|\]\(", plain) or not plain else f"`{plain}`"
