"""A custom driver's values as JSON. Nothing that crosses to memsuite is ever unpickled."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def _types() -> dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]]:
    # Slow to load, and only a custom driver needs them.
    from datetime import date, datetime
    from decimal import Decimal
    from uuid import UUID

    # datetime before date, of which it is a subclass.
    return {
        "bytes": (bytes, bytes.hex, bytes.fromhex),
        "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),
        "date": (date, date.isoformat, date.fromisoformat),
        "decimal": (Decimal, str, Decimal),
        "uuid": (UUID, str, UUID),
    }


def encode(value: Any) -> Any:
    """Every mapping becomes {type: content}, so that no stored value can be taken for a tag."""
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    for name, (kind, to_text, _) in _types().items():
        if isinstance(value, kind):
            return {name: to_text(value)}
    return value


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    ((name, content),) = value.items()
    if name == "dict":
        return {decode(key): decode(item) for key, item in content}
    return _types()[name][2](content)
