"""Edits to JSON text that keep every byte they were not asked to change."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from memsuite_core.util import limits
from memsuite_core.util.limits import nests_deeper

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s\ufeff,:]*")


@dataclass(frozen=True)
class Member:
    """An item of an array, or a key and its value. Offsets are into the whole text."""

    key: str | int
    value: Any
    label: str
    """The text of its key, up to the value. Empty for an item of an array."""
    source: str
    """The text of its value."""
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.label + self.source


class TooDeep(ValueError):
    def __init__(self) -> None:
        super().__init__(f"nesting is deeper than the limit of {limits.STORE_NESTING}")


def parse(text: str) -> Any:
    try:
        value = _DECODER.decode(text.lstrip("\ufeff"))
    except RecursionError:
        raise TooDeep from None
    could_be_deep = text.count("[") + text.count("{") > limits.STORE_NESTING
    if could_be_deep and nests_deeper(value, limits.STORE_NESTING):
        raise TooDeep
    return value


def parse_container(value: Any) -> dict[str, Any] | list[Any] | None:
    """The object or array that a text or byte string holds, unless it is too deep."""
    try:
        text = value.decode() if isinstance(value, bytes) else value
        if isinstance(text, str) and text.lstrip()[:1] in ("{", "["):
            container: dict[str, Any] | list[Any] = parse(text)
            return container
    except ValueError:
        pass
    return None


def first_token(text: str, start: int = 0) -> int:
    gap = _GAP.match(text, start)
    assert gap
    return gap.end()


def members(text: str, start: int) -> list[Member]:
    """The members of the container that opens at `start`. The text must be valid JSON."""
    found: list[Member] = []
    position = first_token(text, start + 1)
    while text[position] not in "]}":
        key: str | int = len(found)
        value_start = position
        if text[start] == "{":
            key, after_key = _DECODER.raw_decode(text, position)
            value_start = first_token(text, after_key)
        value, end = _DECODER.raw_decode(text, value_start)
        label, source = text[position:value_start], text[value_start:end]
        found.append(Member(key, value, label, source, position, end))
        position = first_token(text, end)
    return found


def with_members(text: str, start: int, texts: Sequence[str]) -> str:
    """`text` with these members in the container at `start`, spaced as the old ones were."""
    old = members(text, start)
    if not old:
        return text[: start + 1] + _comma(text).join(texts) + text[start + 1 :]
    gaps = [text[left.end : right.start] for left, right in pairwise(old)]
    spare = gaps[-1] if gaps else _comma(text)
    gaps = ["", *gaps, *[spare] * len(texts)]
    inside = "".join(gap + member for gap, member in zip(gaps, texts, strict=False))
    return text[: old[0].start] + inside + text[old[-1].end :]


def patch(text: str, value: Any) -> str:
    """JSON text for `value` that differs from `text` only where the values differ."""
    start = first_token(text)
    old, end = _DECODER.raw_decode(text, start)
    if json.dumps(old) == json.dumps(value):
        return text
    if isinstance(old, dict) and isinstance(value, dict):
        items: list[tuple[Any, Any]] = list(value.items())
    elif isinstance(old, list) and isinstance(value, list):
        items = list(enumerate(value))
    else:
        return text[:start] + dump(value, like=text) + text[end:]
    existing = {member.key: member for member in members(text, start)}
    texts = []
    for key, item in items:
        if member := existing.get(key):
            texts.append(member.label + patch(member.source, item))
        else:
            texts.append(dump({key: item} if isinstance(old, dict) else [item], like=text)[1:-1])
    return with_members(text, start, texts)


def patch_like(original: str | bytes, value: Any) -> str | bytes:
    if isinstance(original, bytes):
        return patch(original.decode(), value).encode()
    return patch(original, value)


def dump(value: Any, like: str) -> str:
    comma = _comma(like)
    return json.dumps(value, ensure_ascii=like.isascii(), separators=(comma, ":" + comma[1:]))


def _comma(text: str) -> str:
    return "," if re.search(r'":\S', text) else ", "
