"""BSON documents as the plain values that attacks edit, and back again in their own types."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import bson
from bson import Binary, Code, Decimal128, Int64, ObjectId
from bson.binary import ALL_UUID_SUBTYPES
from bson.codec_options import CodecOptions, DatetimeConversion
from bson.errors import InvalidId

_OPTIONS: CodecOptions[dict[str, Any]] = CodecOptions(
    datetime_conversion=DatetimeConversion.DATETIME_AUTO, unicode_decode_error_handler="replace"
)
_UUID_BYTES = 16


def decode(document: bytes) -> dict[str, Any]:
    return bson.decode(document, _OPTIONS)


def encode(fields: Mapping[str, Any], models: Sequence[Mapping[str, Any]]) -> bytes:
    """Each value takes the type that its field has in the decoded `models`, the likeliest first."""
    return bson.encode(_typed(fields, models), codec_options=_OPTIONS)


def plain(value: Any) -> Any:
    """A type with no plain form, such as a regular expression, stays as it is."""
    match value:
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case list():
            return list(map(plain, value))
        case ObjectId() | Code():
            return str(value)
        case Int64():
            return int(value)
        case Decimal128():
            return value.to_decimal()
        case Binary():
            return bytes(value)
    return value


def _typed(value: Any, models: Sequence[Any]) -> Any:
    if isinstance(value, Mapping):
        maps = [model for model in models if isinstance(model, Mapping)]
        return {key: _typed(v, [m[key] for m in maps if key in m]) for key, v in value.items()}
    if isinstance(value, list):
        lists = [model for model in models if isinstance(model, list) and model]
        return [_typed(v, [m[min(n, len(m) - 1)] for m in lists]) for n, v in enumerate(value)]
    alike = [model for model in models if type(plain(model)) is type(value)]
    # A value that has moved from another document brings its type along.
    for model in alike:
        if repr(plain(model)) == repr(value):
            return model
    return _like(alike[0] if alike else None, value)


def _like(model: Any, value: Any) -> Any:
    """A value that does not fit the model's type takes the one that a client would give it."""
    match model:
        case ObjectId():
            with suppress(InvalidId):
                return ObjectId(value)
        case Code():
            return Code(value, model.scope)
        case Int64():
            return Int64(value)
        case Binary() if model.subtype not in ALL_UUID_SUBTYPES or len(value) == _UUID_BYTES:
            return Binary(value, model.subtype)
    return Decimal128(value) if isinstance(value, Decimal) else value
