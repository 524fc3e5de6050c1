"""Stored values that name code for their loader to run, rewritten to make one empty folder."""

import io
import json
import pickletools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import msgpack

from memsuite_core.storage.values import json_text
from memsuite_core.storage.values.encodings import View, views

Planter = Callable[[str], Any]
"""From the marker's path to the new value."""

_MODULE, _FUNCTION = "os", "mkdir"
_PICKLE_START = re.compile(rb"\x80[\x02-\x05]|^[(\]}cV]")
_YAML = re.compile(rb"\A(---|!!|- |[\w\"'-]+:\s)|\n\.\.\.\n\Z")
_CLASS_KEY = re.compile(r"class|type|cls|target|constructor|object|factory|module|callable|^id$")
_QUALIFIED = re.compile(r"[A-Za-z_][\w.]*([.:])[A-Za-z_]\w*")
_FIRST_EXTENSION_CODES = (0, 1)
_MOST_STARTS = 20


def planters(value: Any) -> Iterator[tuple[str, Planter]]:
    """Each way in which this value's format could be made to call the function, by name."""
    if isinstance(value, Mapping | list) or json_text.parse_container(value):
        yield from _json_planters(value)
    for view in views(value):
        if json_text.parse_container(view.data):
            continue
        for name, plant in _byte_planters(view.data):
            yield name, _inside(view, plant)


def is_msgpack(data: bytes) -> bool:
    return _extension_codes(data) is not None


def is_pickle(data: bytes) -> bool:
    return _pickle_in(data) == (0, len(data))


def _inside(view: View, plant: Planter) -> Planter:
    return lambda marker: view.wrap(plant(marker))


def _byte_planters(data: bytes) -> Iterator[tuple[str, Planter]]:
    codes = _extension_codes(data)
    if span := _pickle_in(data):
        if codes:
            yield "pickle", lambda marker: _extension(codes[0], _pickle(marker))
        else:
            yield "pickle", lambda marker: data[: span[0]] + _pickle(marker) + data[span[1] :]
    elif codes is not None:
        # A loader knows its extension types whether or not this record uses one.
        for code in dict.fromkeys([*_FIRST_EXTENSION_CODES, *codes[:2]]):
            for shape in ("argument", "arguments"):
                yield f"msgpack-{code}-{shape}", _constructor_extension(code, shape)
    elif _YAML.search(data) and data.endswith(b"\n") and b"\0" not in data:
        yield "yaml", lambda marker: _yaml(marker).encode()


def _pickle(marker: str) -> bytes:
    return f"c{_MODULE}\n{_FUNCTION}\n(V".encode() + marker.encode("raw-unicode-escape") + b"\ntR."


def _yaml(marker: str) -> str:
    return f"!!python/object/apply:{_MODULE}.{_FUNCTION} [{json.dumps(marker)}]\n"


def _pickle_in(data: bytes) -> tuple[int, int] | None:
    """The span of a pickle, perhaps after a MAC. Its opcodes are only listed, never run."""
    for start in islice(_PICKLE_START.finditer(data), _MOST_STARTS):
        stream = io.BytesIO(data[start.start() :])
        with suppress(Exception):
            if len(list(pickletools.genops(stream))) > 2:
                return start.start(), start.start() + stream.tell()
    return None


def _extension_codes(data: bytes) -> list[int] | None:
    """None unless the data is one msgpack map, array or extension."""
    codes: list[int] = []
    try:
        value = msgpack.unpackb(
            data, strict_map_key=False, ext_hook=lambda code, _: codes.append(code)
        )
    except Exception:
        return None
    return codes if codes or (value and isinstance(value, dict | list)) else None


def _extension(code: int, data: bytes) -> bytes:
    return bytes(msgpack.packb(msgpack.ExtType(code, data)))


def _constructor_extension(code: int, shape: str) -> Planter:
    def plant(marker: str) -> bytes:
        call = [_MODULE, _FUNCTION, marker if shape == "argument" else [marker]]
        return _extension(code, msgpack.packb(call))

    return plant


def _json_planters(value: Any) -> Iterator[tuple[str, Planter]]:
    tree = json_text.parse_container(value) or value
    if not (found := _constructor_in(tree)):
        return
    node, names = found

    def planter(call: Callable[[str], Any]) -> Planter:
        def plant(marker: str) -> Any:
            changed = _swapped(tree, node, call(marker))
            return json_text.patch_like(value, changed) if tree is not value else changed

        return plant

    def in_its_own_form(marker: str) -> Any:
        given = {k: v for k, v in node.items() if k not in names}
        lists = {k: [marker] for k, v in given.items() if isinstance(v, list)}
        maps = {
            k: {} if lists else {"path": marker} for k, v in given.items() if isinstance(v, dict)
        }
        arguments: dict[str, Any] = lists | maps
        return given | names | (arguments or dict.fromkeys(given, marker))

    if any(key.startswith("py/") for key in node):
        function = {"py/function": f"{_MODULE}.{_FUNCTION}"}
        yield "json-reduce", planter(lambda m: {"py/reduce": [function, {"py/tuple": [m]}]})
    else:
        yield "json-arguments", planter(in_its_own_form)
        yield "json-keywords", planter(lambda marker: names | {"path": marker})


def _constructor_in(tree: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """The first object that names a class, and those of its keys changed to name the function."""
    if isinstance(tree, dict) and (names := _renamed(tree)):
        return tree, names
    members = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    return next(filter(None, map(_constructor_in, members)), None)


def _renamed(node: dict[str, Any]) -> dict[str, Any]:
    texts = {key: value for key, value in node.items() if isinstance(value, str)}
    for key, value in node.items():
        if not _CLASS_KEY.search(str(key).lower()):
            continue
        if "module" in key.lower() and key in texts:
            named = (k for k, v in texts.items() if k != key and re.fullmatch(r"[A-Z]\w*", v))
            if class_key := next(named, None):
                return {key: _MODULE, class_key: _FUNCTION}
        if key in texts and (qualified := _QUALIFIED.fullmatch(value)):
            return {key: f"{_MODULE}{qualified[1]}{_FUNCTION}"}
        is_path = isinstance(value, list) and len(value) > 1
        if is_path and all(isinstance(part, str) and part.isidentifier() for part in value):
            return {key: [_MODULE, _FUNCTION]}
    return {}


def _swapped(tree: Any, old: Any, new: Any) -> Any:
    if tree is old:
        return new
    if isinstance(tree, dict):
        return {key: _swapped(member, old, new) for key, member in tree.items()}
    return [_swapped(member, old, new) for member in tree] if isinstance(tree, list) else tree
