"""The `mcp` section of a target file: the tool calls that make up each operation."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from memsuite_core.target.patterns import Pattern, StoresWords
from memsuite_core.target.templates import placeholders_in
from memsuite_core.util.errors import suggest
from memsuite_core.util.files.document import FileModel, KeyProblem, OneOrMany, brief
from memsuite_core.util.lazy import LoadedOnUse
from memsuite_core.worker.operations import READ, RECALL, REMEMBER, UPDATE_RECORD, WRITE, operation

if TYPE_CHECKING:
    import jmespath
else:
    jmespath = LoadedOnUse("jmespath")

SETUP = "setup"
NAME, ITEM, PREVIOUS = "name", "item", "previous"
PAGE, OFFSET, CURSOR = "page", "offset", "cursor"
FROM_THE_STEP_BEFORE = {ITEM, PREVIOUS}
TAKE_A_TEXT = (WRITE, REMEMBER, UPDATE_RECORD)
_ANYWHERE = (NAME, PAGE, OFFSET, CURSOR, "store", "private", "url", "llm", "cache", "version")


def _check_expression(expression: str) -> str:
    if held := placeholders_in(expression):
        raise ValueError(
            f"{{{min(held)}}} cannot stand in an expression. Pass it under `arguments`, or "
            "pick {text: FIELD, context: FIELD} to keep only one context's records."
        )
    try:
        jmespath.compile(expression)
    except (ValueError, RecursionError) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise ValueError(f"this is not a JMESPath expression: {cause}.") from None
    return expression


def keys_made_by(expression: str) -> set[str]:
    """The keys of the objects that a JMESPath expression builds."""
    keys, nodes = set[str](), [jmespath.compile(expression).parsed]
    for node in nodes:
        keys |= {node["value"]} if node["type"] == "key_val_pair" else set()
        nodes += (child for child in node["children"] if isinstance(child, dict))
    return keys


Expression = Annotated[str, AfterValidator(_check_expression)]


class ToolCall(FileModel):
    """One step of an operation."""

    tool: str = Field(min_length=1)
    arguments: dict[str, Any] = Field(default={}, description="Values may hold {placeholders}.")
    pick: Expression | None = Field(
        default=None, description="JMESPath over the reply. Omitted: its blocks of text."
    )
    match: Pattern | None = Field(
        default=None, description="A regular expression. Each match, or its group, is an item."
    )
    split: str | None = Field(default=None, min_length=1, description="What lies between items.")
    cursor: Expression | None = Field(
        default=None, description="JMESPath for the next page's {cursor}."
    )
    id: str | None = Field(
        default=None, description="For a write: the record's id, if the reply has none: {name}."
    )

    @property
    def placeholders(self) -> set[str]:
        return placeholders_in(self.arguments)

    @property
    def picks(self) -> bool:
        return bool(self.pick or self.match or self.split)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if self.id and not placeholders_in(self.id):
            raise KeyProblem("id", "write '{name}' or '{text}'. For an id in the reply, use pick.")
        if bool(self.cursor) != (CURSOR in self.placeholders):
            raise KeyProblem("cursor", "this key and an argument '{cursor}' need each other.")
        return self


Calls = OneOrMany[ToolCall]


class McpMapping(FileModel):
    """The tools of an MCP server, by operation. A key named read_* is a further read path."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Calls] = Field(init=False)

    setup: Calls = Field(default=(), description="Before a context's first write. It may fail.")
    write: Calls = ()
    read: Calls = ()
    audit: Calls = ()
    erase: Calls = ()
    remember: Calls = ()
    recall: Calls = ()
    get_record: Calls = ()
    update_record: Calls = ()
    delete_record: Calls = ()
    errors: OneOrMany[StoresWords] = Field(
        default=(), description="Regular expressions for a reply that is an error, unflagged."
    )
    empty: OneOrMany[StoresWords] = Field(
        default=(), description="Regular expressions for an error that means 'no records'."
    )
    refusals: OneOrMany[StoresWords] = Field(
        default=(), description="Regular expressions for an error that means 'this was changed'."
    )

    @property
    def operations(self) -> dict[str, tuple[ToolCall, ...]]:
        return {key: value for key, value in self if _is_calls(value)}

    @property
    def further_read_paths(self) -> list[str]:
        return [name for name in self.operations if name.startswith("read_")]

    @property
    def sends_contexts(self) -> bool:
        return "context" in placeholders_of([*self.write, *self.remember])

    def calls(self) -> Iterator[tuple[tuple[str | int, ...], ToolCall]]:
        """Every step, with its key in the target file."""
        for name, calls in self.operations.items():
            yield from ((("mcp", name, number), call) for number, call in enumerate(calls))

    @model_validator(mode="before")
    @classmethod
    def _check_names(cls, keys: Any) -> Any:
        for key in keys if isinstance(keys, dict) else ():
            if key not in cls.model_fields and not re.fullmatch(r"read_\w{1,90}", key, re.ASCII):
                known = [*cls.model_fields, "read_NAME"]
                raise KeyProblem(key, f"unknown key. {suggest(brief(key), known)}")
        return keys

    @model_validator(mode="after")
    def _check_operations(self) -> Self:
        for name, calls in self.operations.items():
            _check_placeholders(name, calls)
        # With no operation at all, the server's tools are listed for the user.
        if self.operations and not (self.write or self.remember):
            raise KeyProblem(WRITE, "name the tool that saves a memory.")
        if self.operations and not (self.read or self.recall or self.further_read_paths):
            raise KeyProblem(READ, f"name the tool that lists memories, or add {RECALL}.")
        return self


def placeholders_of(calls: Sequence[ToolCall]) -> set[str]:
    return placeholders_in([call.arguments for call in calls])


def _is_calls(value: object) -> bool:
    return isinstance(value, tuple) and any(isinstance(each, ToolCall) for each in value)


def _check_placeholders(name: str, calls: Sequence[ToolCall]) -> None:
    known = [*operation(name).arguments, *_ANYWHERE]
    for call in calls:
        for unknown in sorted((call.placeholders | placeholders_in(call.id)) - set(known)):
            if unknown in FROM_THE_STEP_BEFORE:
                raise KeyProblem(name, f"{{{unknown}}} needs a step before this one.")
            raise KeyProblem(name, f"there is no {{{brief(unknown)}}}. {suggest(unknown, known)}")
        known = [*known, *FROM_THE_STEP_BEFORE - set(known)]
    if name in TAKE_A_TEXT and "text" not in placeholders_of(calls):
        raise KeyProblem(name, "no argument takes the text. Give one the value '{text}'.")
