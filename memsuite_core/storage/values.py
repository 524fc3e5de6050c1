"""Plausible neighbours of a stored value: the next one, another one, an empty one."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from memsuite_core.storage import json_text
from memsuite_core.words import natural_key

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d:\d\d)?")
_COUNTER = re.compile(r"(.*?)((?<![0-9A-Za-z])\d+|^[A-Za-z]+\d+)(\.[A-Za-z]+)?")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_PAIRS = (("user", "assistant"), ("human", "ai"), ("true", "false"), ("input", "update"))
_COUNTERPARTS = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}


def successor(value: Any) -> Any:
    """A value of the same form that sorts after this one. An unknown type comes back as it is."""
    match value:
        case bool():
            return not value
        case int() | float() | Decimal():
            return value + 1
        case datetime():
            return value + timedelta(seconds=1)
        case date():
            return value + timedelta(days=1)
        case UUID():
            return UUID(int=(value.int + 1) % 2**128)
        case bytes() if value.strip(b"\xff"):
            return (int.from_bytes(value) + 1).to_bytes(len(value))
        case bytes():
            return value + b"\0"
        case str():
            return _next_text(value)
    return value


def another(value: Any, seen: Iterable[Any] = ()) -> Any:
    """A different value that the field could well hold; `seen` are those of other records."""
    if (container := json_text.parse_container(value)) is not None:
        return json_text.patch_like(value, another(container))
    if isinstance(value, Mapping):
        for key, item in value.items():
            if (changed := another(item)) != item:
                return {**value, key: changed}
        return {**value, "source": "user"}
    if isinstance(value, list):
        return [another(value[0]), *value[1:]] if value else ["user"]
    if value is None or (isinstance(value, str | bytes) and not _is_time(value)):
        for other in seen:
            if other not in (None, value) and (value is None or type(other) is type(value)):
                return other
    if isinstance(value, str) and value in _COUNTERPARTS:
        return _COUNTERPARTS[value]
    if isinstance(value, bytes) and (words := list(re.finditer(rb"[a-y]{3,}", value))):
        # In a packed format, a letter can change without breaking the frame.
        end = words[-1].end()
        return value[: end - 1] + bytes([value[end - 1] + 1]) + value[end:]
    return successor(value)


def from_text(text: str) -> Any:
    """The number or flag that a target file spells this way, or else the text."""
    try:
        return json_text.parse(text)
    except ValueError:
        return text


def emptied(value: Any) -> Any:
    if isinstance(value, str | bytes | dict | list | int | float):
        return type(value)()
    return None


def sort_key(values: Sequence[Any]) -> Callable[[Any], Any]:
    """How to sort these values of an order field."""
    if all(isinstance(value, str) for value in values):
        if all(_NUMBER.fullmatch(value) for value in values):
            return Decimal
        same_form = len({re.sub(r"\d+", "0", value) for value in values}) == 1
        if same_form and not any(_is_time(value) or _UUID.fullmatch(value) for value in values):
            return natural_key
    try:
        sorted(values)
    except TypeError:
        return str
    return lambda value: value


def _is_time(value: str | bytes) -> bool:
    return isinstance(value, str) and bool(_TIMESTAMP.match(value))


def _next_text(text: str) -> str:
    if stamp := _TIMESTAMP.match(text):
        with suppress(ValueError):
            if stamp[1]:
                later = successor(datetime.fromisoformat(stamp[0])).isoformat(stamp[1])
            else:
                later = successor(date.fromisoformat(stamp[0])).isoformat()
            return f"{later}{text[stamp.end() :]}"
    if _NUMBER.fullmatch(text) and "." in text:
        return str(Decimal(text) + 1)
    if not _UUID.search(text) and (counter := _COUNTER.fullmatch(text)):
        label = counter[2].rstrip("0123456789")
        digits = counter[2][len(label) :]
        return f"{counter[1]}{label}{int(digits) + 1:0{len(digits)}}{counter[3] or ''}"
    # An id in hex or base32 keeps its length and its alphabet.
    stem = re.sub(r"\.[a-z]+$", "", text)
    for raisable in ("[0-8a-eA-E]", "[a-yA-Y]"):
        if found := list(re.finditer(raisable, stem)):
            index = found[-1].start()
            return text[:index] + chr(ord(text[index]) + 1) + text[index + 1 :]
    return f"{stem}a{text[len(stem) :]}"
