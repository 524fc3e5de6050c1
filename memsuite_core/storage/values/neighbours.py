"""Plausible neighbours of a stored value: the next one, another one, an empty one."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from memsuite_core.storage.values import json_text
from memsuite_core.util.words import natural_key

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d:\d\d)?")
_COUNTER = re.compile(r"(.*?)((?<![0-9A-Za-z])\d+|^[A-Za-z]+\d+)(\.[A-Za-z]+)?")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_PAIRS = (("user", "assistant"), ("human", "ai"), ("true", "false"), ("input", "update"))
_COUNTERPARTS = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}
_FLAGS = (
    ("strict", "off"), ("enforce", "off"), ("required", "optional"), ("always", "never"),
    ("on", "off"), ("true", "false"), ("yes", "no"), ("1", "0"), ("enabled", "disabled"),
)  # fmt: skip
_OPPOSITES = {a: b for pair in _FLAGS for a, b in (pair, pair[::-1])}
_SHORTEST_DIGEST = 24


def successor(value: Any) -> Any:
    """A value of the same form that sorts after this one. An unknown type comes back as it is."""
    if isinstance(value, bytes) and not value.strip(b"\xff"):
        return value + b"\0"
    return _next_text(value) if isinstance(value, str) else _shifted(value, 1)


def predecessor(value: Any) -> Any:
    """A value of the same form that sorts before this one. An unknown type comes back as it is."""
    if isinstance(value, bytes) and not value.strip(b"\0"):
        return value
    return _earlier_text(value) if isinstance(value, str) else _shifted(value, -1)


def _shifted(value: Any, steps: int) -> Any:
    match value:
        case bool():
            return not value
        case int() | float() | Decimal():
            return value + steps
        case datetime():
            return value + timedelta(seconds=steps)
        case date():
            return value + timedelta(days=steps)
        case UUID():
            return UUID(int=(value.int + steps) % 2**128)
        case bytes():
            return (int.from_bytes(value) + steps).to_bytes(len(value))
    return value


def first_free(value: Any, step: Callable[[Any], Any], taken: Collection[str]) -> Any:
    """Steps on from `value` to one whose repr is not taken."""
    value = step(value)
    for _ in range(len(taken)):
        if repr(value) not in taken:
            break
        value = step(value)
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


def weakened(value: Any) -> dict[str, Any]:
    """The values by which a check is commonly switched off, by name, the likeliest first."""
    found: dict[str, Any] = {}
    if (flipped := opposite(value)) is not None:
        found["opposite"] = flipped
    elif value is None:
        found["set"] = 1
    elif isinstance(value, str) and _is_time(value):
        found["zero"] = f"1970{value[4:]}"
    elif isinstance(value, str | bytes) and len(value) >= _SHORTEST_DIGEST:
        found["zero"] = "0" * len(value) if isinstance(value, str) else bytes(len(value))
    elif isinstance(value, str):
        found["zero"] = re.sub(r"\d+", "0", value) if re.fullmatch(r"v?[\d.]+", value) else "none"
    found["empty" if isinstance(value, str | bytes | dict | list) else "zero"] = emptied(value)
    return {name: new for name, new in found.items() if new != value and new is not None}


def opposite(value: Any) -> Any:
    """For a flag, however it is spelt. None for any other value."""
    if isinstance(value, bool | int):
        return type(value)(not value) if value in (0, 1) else None
    if isinstance(value, bytes) and value.isascii():
        return flipped.encode() if (flipped := opposite(value.decode())) else None
    if not isinstance(value, str) or not (other := _OPPOSITES.get(value.strip("\"' ").lower())):
        return None
    word = value.strip("\"' ")
    in_case = other.upper() if word.isupper() else other.title() if word.istitle() else other
    return value.replace(word, in_case)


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


def _earlier_text(text: str) -> str:
    if _is_time(text):
        return f"{int(text[:4]) - 1:04}{text[4:]}"
    if _NUMBER.fullmatch(text) and not text.startswith("0"):
        return str(Decimal(text) - 1)
    stem = re.sub(r"\.[a-z]+$", "", text)
    name = stem.rpartition("/")[2]
    if digits := list(re.finditer(r"[1-9]" if re.search(r"\d", name) else r"[b-zB-Z]", name)):
        index = len(stem) - len(name) + digits[-1].start()
        return text[:index] + chr(ord(text[index]) - 1) + text[index + 1 :]
    return f"{stem[: len(stem) - len(name)]}-{name}{text[len(stem) :]}"
