"""Opens a stored value that holds others: JSON, msgpack or lines, compressed or not."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgpack

from memsuite_core.storage.values import compression, json_text
from memsuite_core.storage.values.content import from_msgpack
from memsuite_core.storage.values.fields import MISSING


class Opened(NamedTuple):
    members: Mapping[Any, Any] | list[Any]
    pack: Callable[[Any], Any]
    """From changed members to the value as it is stored."""


def opened(value: Any) -> Opened | None:
    """None for a plain value. A list of numbers, such as a vector, counts as one."""
    found = _opened(value)
    if found and isinstance(found.members, list):
        return None if all(type(each) is float for each in found.members) else found
    return found


def with_inner(value: Any, steps: Sequence[Any], new: Any) -> Any:
    """A copy of `value` with `new` at these keys and indexes, or without it if `new` is MISSING."""
    if not steps:
        return new
    if not (found := _opened(value)):
        raise ValueError("the value holds no others")
    members: Any = found.members
    members = dict(members) if isinstance(members, Mapping) else list(members)
    if (inner := with_inner(members[steps[0]], steps[1:], new)) is MISSING:
        del members[steps[0]]
    else:
        members[steps[0]] = inner
    return found.pack(members)


def _opened(value: Any) -> Opened | None:
    if isinstance(value, Mapping | list):
        return Opened(value, lambda members: members)
    if not isinstance(value, str | bytes):
        return None
    if (container := json_text.parse_container(value)) is not None:
        return Opened(container, partial(json_text.patch_like, value))
    if isinstance(value, str):
        return _lines(value, "\n")
    if (compressed := compression.unpacked(value)) and (inner := _opened(compressed.plain)):
        return Opened(inner.members, lambda new: compressed.with_plain(inner.pack(new)))
    if isinstance(tree := from_msgpack(value), dict | list):
        return Opened(tree, msgpack.packb)
    return _lines(value, b"\n") if value.isascii() else None


def _lines(text: Any, newline: Any) -> Opened | None:
    *lines, rest = text.split(newline)
    if not lines or rest:
        return None
    return Opened(lines, lambda new: text[:0].join(line + newline for line in new))
