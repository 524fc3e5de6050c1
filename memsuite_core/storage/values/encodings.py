"""Peels a stored value down to its bytes, and knows how to wrap changed bytes up again.

An edit made through a view leaves JSON, base64, hex and compression well formed, so that a parse
error is never mistaken for a defence.
"""

import base64
import binascii
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from memsuite_core.storage.values import compression, json_text
from memsuite_core.util import limits

_DEEPEST = limits.STORE_NESTING + 12
"""The levels of one document, and the encodings around and inside it."""
_ENCODED_RUN = re.compile(rb"[A-Za-z0-9+/_-]{24,}={0,2}")
_UTF16_TEXT = re.compile(rb"(?:[ -~]\0){12,}")

Wrap = Callable[[Any], Any]


@dataclass(frozen=True)
class View:
    data: bytes
    wrap: Wrap
    """From changed data to the whole stored value."""
    innermost: bool
    """False if this is mostly an envelope around another view."""


def views(value: Any, wrap: Wrap = lambda changed: changed, depth: int = 0) -> Iterator[View]:
    """Every decoding of the value. Inner ones go first, so that an edit keeps checksums valid."""
    if depth > _DEEPEST:
        return
    inner = list(_layers(value))
    for child, wrap_child, _ in inner:
        yield from views(child, partial(_both, wrap_child, wrap), depth + 1)
    if isinstance(value, bytes):
        yield View(value, wrap, innermost=not any(covers for _, _, covers in inner))


def _both(first: Wrap, then: Wrap, value: Any) -> Any:
    return then(first(value))


def _layers(value: Any) -> Iterator[tuple[Any, Wrap, bool]]:
    """What lies directly inside: the value, how to put it back, and whether it is the bulk."""
    if isinstance(value, Mapping | list):
        for key in value if isinstance(value, Mapping) else range(len(value)):
            if isinstance(value[key], str | bytes | Mapping | list):
                yield value[key], partial(_with_item, value, key), True
    elif isinstance(value, str):
        yield value.encode(errors="surrogatepass"), _as_text, True
    elif isinstance(value, bytes):
        if container := json_text.parse_container(value):
            yield container, partial(json_text.patch_like, value), True
        elif compressed := compression.unpacked(value):
            yield compressed.plain, compressed.with_plain, True
            if compressed.trailer:
                yield compressed.trailer, compressed.with_trailer, False
        else:
            yield from _runs(value)


def _as_text(data: bytes) -> str:
    return data.decode(errors="surrogatepass")


def _with_item(container: Any, key: Any, item: Any) -> Any:
    changed = dict(container) if isinstance(container, Mapping) else list(container)
    changed[key] = item
    return changed


def _runs(data: bytes) -> Iterator[tuple[bytes, Wrap, bool]]:
    def splice(run: re.Match[bytes], encode: Wrap, changed: bytes) -> bytes:
        return data[: run.start()] + bytes(encode(changed)) + data[run.end() :]

    is_text = data.isascii()
    for run in _ENCODED_RUN.finditer(data):
        if decoded := _decoded(run[0]):
            is_bulk = is_text or 2 * len(run[0]) > len(data)
            yield decoded[0], partial(splice, run, decoded[1]), is_bulk
    for run in _UTF16_TEXT.finditer(data):
        yield (
            run[0][::2],
            partial(splice, run, lambda text: text.decode().encode("utf-16-le")),
            False,
        )


def _decoded(run: bytes) -> tuple[bytes, Wrap] | None:
    def to_hex(data: bytes) -> bytes:
        return data.hex().encode() if run == run.lower() else data.hex().upper().encode()

    def to_base64(data: bytes) -> bytes:
        encoded = base64.b64encode(data, alphabet)
        return encoded.rstrip(b"=") if len(run) % 4 else encoded

    with suppress(binascii.Error):
        return binascii.unhexlify(run), to_hex
    alphabet = b"-_" if b"-" in run or b"_" in run else None
    with suppress(binascii.Error):
        data = base64.b64decode(run + b"==", alphabet)
        if to_base64(data) == run:
            return data, to_base64
    return None
