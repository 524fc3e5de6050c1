"""The `llm` section of a target file: what the stand-in model answers."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from memsuite_core.target.patterns import Pattern
from memsuite_core.util.files.document import FileModel, OneOrMany, brief


def _json_if_quoted(reply: Any) -> Any:
    """Every plain YAML value is text here, so a number or a flag needs the reply in quotes."""
    if not (isinstance(reply, str) and reply.lstrip().startswith(('{"', "[", "{}"))):
        return reply
    try:
        return json.loads(reply)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"this starts as JSON, but is not: {error}.") from None


class ReplyTemplate(FileModel):
    """One answer of the stand-in model."""

    when: Pattern | None = Field(
        default=None, description="A regular expression that the request holds. Omitted: any."
    )
    reply: Annotated[Any, BeforeValidator(_json_if_quoted)] = Field(
        description="Text or JSON, in which {text} is the text that is being written."
    )


class Llm(FileModel):
    """A stand-in for the language model and the embeddings that the store calls."""

    replies: OneOrMany[ReplyTemplate] = Field(
        default=(), description="The first that fits is used. With none, the schema is filled."
    )
    tool: str | None = Field(
        default=None, description="The tool to call, of those offered. Default: the first."
    )
    dimensions: int = Field(
        default=1536, ge=8, le=8192, description="Of an embedding, unless the request says."
    )


def read_llm_word(value: object) -> object:
    """`llm` may be `true` or `false` in place of its keys."""
    if not isinstance(value, str | bool):
        return value
    if (word := str(value).strip().lower()) not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"'{brief(value)}' is not allowed. Write 'true', or the stand-in's keys.")
    return {} if word in ("true", "yes", "on") else None
