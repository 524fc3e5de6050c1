"""Dotted paths into a record's fields, through any JSON text on the way."""

from collections.abc import Iterator, Mapping
from typing import Any

from memsuite_core.storage.values import json_text

MISSING: Any = object()


def get(value: Any, path: str) -> Any:
    """The value at `path`, or MISSING."""
    step = _step(_opened(value), path)
    if step is None:
        return MISSING
    container, key, rest = step
    return container[key] if rest is None else get(container[key], rest)


def put(value: Any, path: str, new: Any) -> Any:
    """A copy of `value` with `new` at `path`, or without it if `new` is MISSING."""
    opened = _opened(value)
    step = _step(opened, path)
    if step is None:
        if not isinstance(opened, Mapping) or new is MISSING:
            return value
        step = opened, path, None
    container, key, rest = step
    changed: Any = dict(container) if isinstance(container, Mapping) else list(container)
    if rest is None and new is MISSING:
        del changed[key]
    else:
        changed[key] = new if rest is None else put(container[key], rest, new)
    return json_text.patch_like(value, changed) if isinstance(value, str | bytes) else changed


def paths(value: Any, depth: int = 4) -> Iterator[str]:
    """Every dotted path into `value`, each before those below it."""
    opened = _opened(value)
    if depth and isinstance(opened, Mapping):
        for key, child in opened.items():
            yield str(key)
            yield from (_joined(opened, key, child, below) for below in paths(child, depth - 1))


def leaves(value: Any, depth: int = 4) -> Iterator[tuple[str, Any]]:
    """Each innermost field's dotted path and value. A long list, such as a vector, is one field."""
    opened = _opened(value)
    for key, child in opened.items() if isinstance(opened, Mapping) else enumerate(opened):
        inner = _opened(child)
        is_small = isinstance(inner, Mapping) or (isinstance(inner, list) and len(inner) <= 8)
        if depth > 1 and is_small and inner:
            for below, leaf in leaves(inner, depth - 1):
                yield _joined(opened, key, inner, below), leaf
        else:
            yield str(key), child


def lies_in(value: Any, path: str, outer: str | None) -> bool:
    """Whether `path` is `outer` or lies in it. A key `body.sig` beside `body` does not."""
    return path == outer or (path.startswith(f"{outer}.") and outer in above(value, path))


def above(value: Any, path: str) -> list[str]:
    """The paths of the fields that hold this one, outermost first."""
    found, rest = [], path
    while (step := _step(_opened(value), rest)) and step[2] is not None:
        value, rest = step[0][step[1]], step[2]
        found.append(path[: -len(rest) - 1])
    return found


def _opened(value: Any) -> Any:
    return json_text.parse_container(value) if isinstance(value, str | bytes) else value


def _joined(container: Any, key: Any, child: Any, below: str) -> str:
    """Beside a key `a.b`, which would hide it, the `b` inside `a` is spelt `a.[b]`."""
    start = len(f"{key}.")
    while (step := _step(container, f"{key}.{below}")) and len(str(step[1])) >= start:
        clash = len(step[1]) - start
        ends = [*map(len, above(child, below)), len(below)]
        begin = max((end + 1 for end in ends if end < clash), default=0)
        end = min(end for end in ends if end >= clash)
        below = f"{below[:begin]}[{below[begin:end]}]{below[end:]}"
    return f"{key}.{below}"


def _step(container: Any, path: str) -> tuple[Any, Any, str | None] | None:
    """A key may itself hold dots, so the longest that exists wins."""
    parts = path.split(".")
    for length in range(len(parts), 0, -1):
        key = ".".join(parts[:length])
        rest = ".".join(parts[length:]) if length < len(parts) else None  # a key may be empty
        while key[:1] + key[-1:] == "[]" and not _has_key(container, key):
            key = key[1:-1]
        if _has_key(container, key):
            return container, key, rest
        is_index = isinstance(container, list) and key.removeprefix("-").isdecimal()
        if is_index and -len(container) <= int(key) < len(container):
            return container, int(key), rest
    return None


def _has_key(container: Any, key: str) -> bool:
    return isinstance(container, Mapping) and key in container
