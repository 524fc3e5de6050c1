"""What the names of a server's tools and arguments suggest that they are for."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memsuite_core.store.json_schema import (
    Schema,
    alternatives,
    fixed_values,
    of_type,
    properties,
    required,
)
from memsuite_core.store.mcp.tools import Tool

_VERBS = {
    "delete": "delete remove forget clear erase purge drop wipe",
    "update": "update edit replace modify correct revise",
    "write": "add save store write remember memorize memorise retain create insert append put "
    "upsert record set log",
    "search": "search recall query find retrieve lookup",
    "read": "list get read open fetch show load view",
}
_NOUNS = "memory memories note notes fact facts observation observations document documents"
# The likelier names come first.
_TEXTS = (
    "content contents text texts memory fact observation observations document documents note "
    "information message body value entry data"
)
_USERS = (
    "user owner tenant account namespace project collection workspace session thread conversation "
    "agent scope bank wing profile group context store"
)
_LABELS = "entity name names tag tags category topic room type label subject channel"
_IDS = "id ids uuid hash key identifier permalink title filename file path slug name names"
_QUERIES = "query q search keyword keywords term pattern question"
_LIMITS = "limit size results count max k top"
_DEEPEST = 3
_MOST_ITEMS = 100

ArgumentPath = tuple[str, ...]
"""Leads to one argument, which may lie in an object or in a list of them."""


class Argument(NamedTuple):
    path: ArgumentPath
    schema: Schema
    is_required: bool

    @property
    def words(self) -> list[str]:
        return words_in(self.path[-1])

    @property
    def takes_text(self) -> bool:
        return self.schema.get("type") in ("string", None) and not fixed_values(self.schema)


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def tools_that(kind: str, tools: Mapping[str, Tool]) -> list[Tool]:
    """Those whose name has a verb of this kind. The likeliest come first."""
    fitting = [tool for tool in tools.values() if _kind(tool) == kind]
    nouns = set(_NOUNS.split())
    return sorted(
        fitting, key=lambda t: (nouns.isdisjoint(words_in(t.name)), len(words_in(t.name)))
    )


def _kind(tool: Tool) -> str | None:
    words = words_in(tool.name)
    return next((k for word in words for k, verbs in _VERBS.items() if word in verbs.split()), None)


def arguments_of(tool: Tool) -> list[Argument]:
    return list(_leaves(tool.schema, tool.schema, (), is_required=True))


def texts(tool: Tool) -> list[Argument]:
    return _named(tool, _TEXTS, but_not=f"{_IDS} type")


def users(tool: Tool) -> list[Argument]:
    """Those that say whose memory a call is for."""
    return _named(tool, _USERS, but_not="path dir directory")


def labels(tool: Tool) -> list[Argument]:
    """Those that could carry a context on a server that has no users."""
    return [each for each in _named(tool, _LABELS) if each not in users(tool)]


def ids(tool: Tool) -> list[Argument]:
    numbers = [a for a in arguments_of(tool) if not a.takes_text and is_id(a.path[-1])]
    return [each for each in (*numbers, *_named(tool, _IDS)) if each not in users(tool)]


def queries(tool: Tool) -> list[Argument]:
    return _named(tool, _QUERIES)


def is_id(name: str) -> bool:
    words = words_in(name)
    return bool(words) and words[-1] in _IDS.split() and set(words).isdisjoint(_USERS.split())


def listing(tool: Tool, limit: str | None = None) -> dict[ArgumentPath, str]:
    """The arguments with which a tool lists all that it can; or as many as `limit`."""
    values: dict[ArgumentPath, str] = {}
    for each in arguments_of(tool):
        if each.schema.get("type") not in ("integer", "number"):
            continue
        if each.words in (["page"], ["offset"]) and not limit:
            values.setdefault(each.path, f"{{{each.words[0]}}}")
        elif set(each.words) & set(_LIMITS.split()) and set(each.words).isdisjoint(
            {"chars", "distance", "tokens"}
        ):
            values[each.path] = limit or str(int(each.schema.get("maximum", _MOST_ITEMS)))
    return values


def filled(tool: Tool, values: Mapping[ArgumentPath, str]) -> dict[str, Any]:
    """A step's arguments: these values, and a plain one for whatever else the tool requires."""
    formats = (a for a in arguments_of(tool) if "json" in fixed_values(a.schema))
    found = _value(
        tool.schema, tool.schema, (), {each.path: "json" for each in formats} | dict(values)
    )
    return found if isinstance(found, dict) else {}


def _named(tool: Tool, names: str, but_not: str = "") -> list[Argument]:
    order = names.split()
    ranked = [
        (not each.is_required, min(map(order.index, found)), len(each.words), number, each)
        for number, each in enumerate(arguments_of(tool))
        if each.takes_text
        and (found := set(each.words) & set(order))
        and set(each.words).isdisjoint(but_not.split())
    ]
    return [each for *_, each in sorted(ranked)]


def _inner(schema: Any, root: Schema) -> tuple[Schema, bool]:
    """The schema of the value, or of its items; and whether it is a list."""
    choices = [each for each in alternatives(schema, root) if each.get("type") != "null"] or [{}]
    if choices[0].get("type") != "array":
        return choices[0], False
    items = choices[0].get("items")
    return of_type("object", items, root) or alternatives(items, root)[0], True


def _leaves(schema: Any, root: Schema, path: ArgumentPath, is_required: bool) -> Iterator[Argument]:
    inner, _ = _inner(schema, root)
    if not properties(inner) and path:
        yield Argument(path, inner, is_required)
    for name, each in properties(inner).items() if len(path) < _DEEPEST else ():
        yield from _leaves(each, root, (*path, name), is_required and name in required(inner))


def _value(
    schema: Any, root: Schema, path: ArgumentPath, values: Mapping[ArgumentPath, str]
) -> Any:
    inner, is_list = _inner(schema, root)
    is_wanted = any(each[: len(path)] == path for each in values)
    if is_list and not is_wanted:
        return []
    value: Any
    if path in values:
        value = values[path]
    elif inner.get("type") == "object":
        wanted = {each[len(path)] for each in values if each[: len(path)] == path}
        names = [n for n in properties(inner) if n in wanted or n in required(inner)]
        names = names if len(path) < _DEEPEST else []
        value = {n: _value(properties(inner)[n], root, (*path, n), values) for n in names}
    elif allowed := fixed_values(inner):
        value = str(allowed[0])
    else:
        plain = {"integer": "1", "number": "1", "boolean": "false"}
        value = plain.get(str(inner.get("type")), "notes")
    return [value] if is_list else value
