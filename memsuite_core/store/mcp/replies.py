"""From a tool's reply to the records in it, or to the error that it stands for."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import jmespath

from memsuite_core.store.json_lines import Message
from memsuite_core.store.mcp.tools import ToolReply
from memsuite_core.store.signals import Failed
from memsuite_core.target.mcp import ToolCall
from memsuite_core.target.settings import as_list


def words_of(reply: ToolReply) -> str:
    return "\n".join(reply.texts) or (
        "" if reply.structured is None else json.dumps(reply.structured)
    )


def data_in(reply: ToolReply) -> list[Any]:
    """Its structured content, and then its text as JSON, as far as it has them."""
    found = [] if reply.structured is None else [reply.structured]
    with suppress(ValueError, RecursionError):
        blocks = list(map(json.loads, reply.texts))
        found += [blocks[0], blocks] if len(blocks) == 1 else [blocks]
    return found


def is_error(reply: ToolReply, patterns: Sequence[str]) -> bool:
    """Some servers flag no error, and say `success: false` or give an `error` in their data."""
    objects = (each for each in data_in(reply) if isinstance(each, dict))
    says_so = any(
        each.get("success") is False or each.get("ok") is False or each.get("error")
        for each in objects
    )
    return reply.is_error or says_so or says(reply, patterns)


def says(reply: ToolReply, patterns: Sequence[str]) -> bool:
    return any(re.search(pattern, words_of(reply)) for pattern in patterns)


def search(expression: str, reply: ToolReply) -> Any:
    """None if the expression finds nothing."""
    try:
        found = (jmespath.search(expression, each) for each in data_in(reply))
        return next((each for each in found if each is not None), None)
    except (ValueError, TypeError) as error:
        raise Failed("BadPick", f"{expression} does not fit the reply: {error}") from None


def picked(call: ToolCall, reply: ToolReply) -> Any:
    """What `pick`, `match` and `split` leave of a reply, in that order."""
    blocks = reply.texts[0] if len(reply.texts) == 1 else reply.texts
    value = search(call.pick, reply) if call.pick else blocks
    if value is None:
        return None
    if call.match:
        matches = (m for text in as_list(value) for m in re.finditer(call.match, str(text)))
        value = [each.groupdict() or each[1 if each.groups() else 0] for each in matches]
    if call.split:
        parts = (part.strip() for text in as_list(value) for part in str(text).split(call.split))
        value = list(filter(None, parts))
    return value


def records(items: Sequence[Any], context: str) -> list[Message]:
    """Each item is a text, or has `text` and any of `labels`, `context` and `order`."""
    found = [each if isinstance(each, dict) else {"text": each} for each in items]
    found = [each for each in found if each.get("context", context) == context]
    if any("order" in each for each in found):
        found.sort(key=lambda each: _place(each.get("order")))
    return [record for each in found for record in _records_in(each)]


def _records_in(item: Message) -> Iterator[Message]:
    texts = as_list(item.get("text"))
    if "text" not in item or not all(isinstance(text, str) for text in texts):
        raise Failed("BadReply", f"`pick` must give texts, but gave {json.dumps(item)}")
    yield from ({"text": text, "labels": item.get("labels") or {}} for text in texts)


def _place(order: Any) -> tuple[float, str]:
    return (order, "") if isinstance(order, int | float) else (0, str(order))
