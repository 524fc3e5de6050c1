"""What the stand-in says: one of the target's templates, or the request's schema filled in."""

import json
import re
import uuid
from typing import Any, NamedTuple

from memsuite_core.store.json_schema import (
    Schema,
    alternatives,
    fixed_values,
    properties,
    required,
)
from memsuite_core.target.llm import Llm
from memsuite_core.target.templates import fill_data, placeholders_in, texts_in

_DEEPEST = 6
_NOTHING = "There is nothing to add."
_BY_FORMAT = {
    "date-time": "2000-01-01T00:00:00Z",
    "date": "2000-01-01",
    "uuid": str(uuid.UUID(int=1)),
}


class Question(NamedTuple):
    """A request of either API."""

    prompt: Any
    schema: Schema | None
    wants_json: bool
    tools: dict[str, Schema]
    """Those that may be called now."""
    needs_tool: bool


class Answer(NamedTuple):
    content: str
    tool: str | None = None
    """If it calls one, `content` holds the arguments."""


def answer(question: Question, fact: str | None, settings: Llm) -> Answer:
    tool = None
    if question.tools and (fact or question.needs_tool):
        tool = settings.tool if settings.tool in question.tools else next(iter(question.tools))
    schema = question.tools[tool] if tool else question.schema
    asked = "\n".join(texts_in([question.prompt, schema, tool]))
    fitting = (each for each in settings.replies if re.search(each.when or "", asked))
    if template := next(fitting, None):
        reply = fill_data(
            template.reply if fact else _without_fact(template.reply), {"text": fact or ""}
        )
    elif schema is not None:
        reply = _filled(schema, fact)
    else:
        reply = ({"facts": [fact] if fact else []}) if question.wants_json else fact or _NOTHING
    return Answer(reply if isinstance(reply, str) else json.dumps(reply), tool)


def _without_fact(template: Any) -> Any:
    if isinstance(template, list):
        return [item for item in template if "text" not in placeholders_in(item)]
    if isinstance(template, dict):
        return {key: _without_fact(item) for key, item in template.items()}
    return template


def _filled(root: Schema, fact: str | None) -> Any:
    """An optional value stays empty, as it may be a date or an id, unless the fact needs it."""
    value = _value(root, root, fact, False, _DEEPEST)
    return (
        value if not fact or fact in texts_in(value) else _value(root, root, fact, True, _DEEPEST)
    )


def _value(schema: Any, root: Schema, fact: str | None, fills_all: bool, depth: int) -> Any:
    choices = alternatives(schema, root)
    chosen = next((each for each in choices if each.get("type") != "null"), None)
    if chosen is None or not depth:
        return None
    kind = chosen.get("type")
    is_nullable = any(each.get("type") == "null" for each in choices)
    if is_nullable and kind not in ("array", "object") and not fills_all:
        return None
    if allowed := fixed_values(chosen):
        return allowed[0]
    match kind:
        case "object":
            values = {
                name: _value(each, root, fact, fills_all, depth - 1)
                for name, each in properties(chosen).items()
            }
            return {
                name: value
                for name, value in values.items()
                if name in required(chosen)
                or isinstance(value, dict | list)
                or (fills_all and value)
            }
        case "array":
            item = _value(chosen.get("items"), root, fact, fills_all, depth - 1)
            return [item] if (fact and fact in texts_in(item)) or chosen.get("minItems") else []
        case "integer" | "number":
            return chosen.get("minimum", 0)
        case "boolean":
            return False
    return _BY_FORMAT.get(str(chosen.get("format")), fact or "")
