"""Just enough of SQLite's syntax to take a definition apart and put it together again."""

import re
from collections.abc import Sequence
from itertools import pairwise

_TOKEN = re.compile(
    r"""(?P<space> \s+ | --[^\n]* | /\*.*?(?:\*/|\Z) )
      | (?:"[^"]*")+ | (?:'[^']*')+ | (?:`[^`]*`)+ | \[[^\]]*\] | [\w$\x80-\U0010ffff]+ | .""",
    re.VERBOSE | re.DOTALL,
)


def pieces(sql: str) -> list[str]:
    """Its tokens, each with the space after it. All that is inside brackets is one piece."""
    found: list[str] = []
    depth = 0
    for token in _TOKEN.finditer(sql):
        if token["space"]:
            found[-1:] = [f"{last} " for last in found[-1:]]
        elif depth:
            found[-1] += token[0]
        else:
            found.append(token[0])
        depth += (token[0] == "(") - (token[0] == ")")
    return found


def words(parts: Sequence[str]) -> list[str]:
    """The pieces in lower case, for finding keywords. A quoted name keeps its quotes."""
    return [part.strip().lower() for part in parts]


def name(piece: str) -> str:
    text = piece.strip().lower()
    return text[1:-1].replace(text[0] * 2, text[0]) if text[0] in "\"'`[" else text


def is_group(piece: str) -> bool:
    return piece.startswith("(")


def first_group(parts: Sequence[str]) -> int:
    return next(n for n, part in enumerate(parts) if is_group(part))


def items(group: str) -> list[list[str]]:
    """The pieces of each thing that a pair of brackets lists."""
    found: list[list[str]] = [[]]
    for piece in pieces(group.strip()[1:-1]):
        if piece.strip() == ",":
            found.append([])
        else:
            found[-1].append(piece)
    return found


def group(listed: Sequence[Sequence[str]]) -> str:
    return f"({', '.join(''.join(item) for item in listed)}) "


def names_in(sql: str) -> set[str]:
    return {name(token) for token in _tokens(sql) if not token.startswith("'")}


def collations_in(sql: str) -> set[str]:
    return {name(after) for token, after in pairwise(_tokens(sql)) if token.lower() == "collate"}


def calls_in(sql: str) -> set[str]:
    """Whatever is written as a function's call, so also keywords such as IN."""
    tokens = _tokens(sql)
    return {
        token
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
        # After AS, it is a type with a size.
        if (after == "(" and before.lower() != "as") or token.lower() == "regexp"
    }


def _tokens(sql: str) -> list[str]:
    return [token[0] for token in _TOKEN.finditer(sql) if not token["space"]]
