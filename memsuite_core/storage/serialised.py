"""Entries that are stored as one piece of text or bytes: a line, a file, a list's item."""

import codecs
import re
from typing import Any

from memsuite_core.storage.contents import WHOLE_VALUE, Entry
from memsuite_core.storage.values import json_text

_OBJECT = re.compile(r'[\s\ufeff]*\{\s*"')
"""Matches the start of a JSON object with a field. An empty object counts as a plain value."""


def to_text(data: bytes) -> str:
    """Reversible with `to_bytes`, for any bytes."""
    return data.decode(errors="surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def text_or_bytes(data: bytes) -> str | bytes:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def from_json(text: str) -> dict[str, Any]:
    """An entry's `fields` and `source`. Any value but an object is the one field `value`."""
    value = json_text.parse(text)
    return {"fields": value if _OBJECT.match(text) else {WHOLE_VALUE: value}, "source": text}


def from_bytes(data: bytes) -> dict[str, Any]:
    """As `from_json` for a JSON object; anything else is the field `value`, as text if it is."""
    if isinstance(json_text.parse_container(data.removeprefix(codecs.BOM_UTF8)), dict):
        return from_json(data.decode())
    return {"fields": {WHOLE_VALUE: text_or_bytes(data)}}


def as_text(entry: Entry) -> str:
    value = entry.fields.get(WHOLE_VALUE)
    if entry.source is None:
        return to_text(value) if isinstance(value, bytes) else "" if value is None else str(value)
    is_object = _OBJECT.match(entry.source) or list(entry.fields) != [WHOLE_VALUE]
    return json_text.patch(entry.source, dict(entry.fields) if is_object else value)
