"""A server's tools, and the arguments that their schemas ask for."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from memsuite_core.store.json_schema import (
    Schema,
    alternatives,
    fixed_values,
    of_type,
    properties,
    required,
)
from memsuite_core.target.templates import placeholders_in
from memsuite_core.util.errors import suggest
from memsuite_core.util.files.document import KeyPath, brief
from memsuite_core.util.words import printable

_MOST_LISTED = 100


class Tool(NamedTuple):
    name: str
    description: str
    schema: Schema

    @property
    def signature(self) -> str:
        """Its name and arguments. Those that may be left out end in a question mark."""
        return printable(f"{self.name}({', '.join(_names(self.schema))})")


class ToolReply(NamedTuple):
    texts: list[str]
    structured: Any
    is_error: bool


def listed(tools: Mapping[str, Tool]) -> str:
    lines = [f"  {brief(tool.signature, 300)}" for tool in tools.values()][:_MOST_LISTED]
    return "\n".join(["The server's tools:", *lines]) if lines else "The server has no tools."


def typed(value: Any, schema: Any, root: Schema) -> Any:
    """Every value of a target file is text, so the schema says which are numbers or flags.

    An argument with no value, such as a search's missing filter, is left out.
    """
    kinds = {each.get("type") for each in alternatives(schema, root)}
    if isinstance(value, dict):
        known = properties(of_type("object", schema, root) or {})
        return {k: typed(v, known.get(k), root) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        items = (of_type("array", schema, root) or {}).get("items")
        return [typed(each, items, root) for each in value]
    if isinstance(value, str) and kinds.isdisjoint({"string", None}):
        with suppress(ValueError, RecursionError):
            return json.loads(value.lower() if "boolean" in kinds else value)
    return str(value) if type(value) is int and kinds - {"null"} == {"string"} else value


def faults(
    value: Any, schema: Any, root: Schema, key: KeyPath = ()
) -> Iterator[tuple[KeyPath, str]]:
    """Where a step's arguments do not fit the tool's schema, and what to do about it."""
    choices = [each for each in alternatives(schema, root) if each.get("type") != "null"]
    kinds = [each.get("type") for each in choices]
    if isinstance(value, dict) and (found := of_type("object", schema, root)):
        yield from _faults_of_keys(value, found, root, key)
    elif isinstance(value, list) and (found := of_type("array", schema, root)):
        for number, each in enumerate(value):
            yield from faults(each, found.get("items"), root, (*key, number))
    elif None in kinds or not kinds or (isinstance(value, str) and _may_be_anything(value)):
        return
    elif not set(kinds) & _kinds_of(given := typed(value, schema, root)):
        yield key, f"the tool takes {' or '.join(map(str, kinds))} here, not '{brief(value)}'."
    elif all(map(fixed_values, choices)) and not placeholders_in(value):
        allowed = [each for choice in choices for each in fixed_values(choice)]
        if given not in allowed:
            yield key, f"'{brief(value)}' is not allowed. {suggest(str(value), map(str, allowed))}"


def _faults_of_keys(
    value: Mapping[str, Any], schema: Schema, root: Schema, key: KeyPath
) -> Iterator[tuple[KeyPath, str]]:
    known = properties(schema)
    takes = printable(f"It takes: {', '.join(_names(schema)) or 'none'}.")
    is_open = schema.get("additionalProperties", False) is not False or (key and not known)
    for name, each in value.items():
        if name in known:
            yield from faults(each, known[name], root, (*key, name))
        elif not is_open:
            yield (*key, name), f"the tool has no such argument. {takes}"
    for name in required(schema):
        if name not in value:
            yield key, f"the tool needs '{printable(name)}'. Add it. {takes}"


def _may_be_anything(value: str) -> bool:
    """A placeholder by itself keeps its value's type. A context or a text is always a string."""
    names = placeholders_in(value) - {"context", "text", "query", "name"}
    return any(value == f"{{{name}}}" for name in names)


def _kinds_of(value: Any) -> set[str]:
    kinds = {str: "string", bool: "boolean", int: "integer number", float: "number"}
    return set((kinds | {dict: "object", list: "array"}).get(type(value), "").split())


def _names(schema: Schema) -> list[str]:
    return [name + "?" * (name not in required(schema)) for name in properties(schema)]
