"""A record's place in its scope, as bytes that sort as their parts do."""

import re

Span = tuple[bytes, bytes]
"""The names from the first up to, but without, the second."""

_PAST_ALL_TEXT = b"\xff"  # no UTF-8 holds it
_ZERO = b"\0" + _PAST_ALL_TEXT
_SURROGATE = re.compile("[\ud800-\udfff]")
_END_OF_A_PART = re.compile(b"\0(?!\xff)")


def name_of(*parts: str) -> bytes:
    joined = "\0".join(parts) + "\0"
    if joined.count("\0") == len(parts):
        return joined.encode(errors="surrogatepass")
    return b"".join(p.encode(errors="surrogatepass").replace(b"\0", _ZERO) + b"\0" for p in parts)


def parts_of(name: bytes) -> list[str]:
    if _ZERO not in name:
        return name.decode(errors="surrogatepass").split("\0")[:-1]
    parts = _END_OF_A_PART.split(name)[:-1]
    return [part.replace(_ZERO, b"\0").decode(errors="surrogatepass") for part in parts]


def is_text(name: str) -> bool:
    """False if it holds half a surrogate pair, which stands for bytes that are not UTF-8."""
    return not _SURROGATE.search(name)


def only(name: bytes) -> Span:
    return name, name + b"\0"


def under(name: bytes) -> Span:
    """This name, and all that have further parts after its own."""
    return name, name + _PAST_ALL_TEXT


EVERY_NAME: Span = (b"\0", _PAST_ALL_TEXT)
