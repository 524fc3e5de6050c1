"""Values as bytes. The wrapped saver handles nothing else, so it decodes nothing unverified."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.types import _TranscriptRef

Blob = tuple[str, str]
"""A channel and its version."""

_JSON = "guard-json"
_SENDS = "guard-sends"
_POINTER = "guard-transcript"


@dataclass(slots=True)
class Encoded:
    type: str
    data: bytes

    @classmethod
    def of(cls, value: object, serde: SerializerProtocol) -> "Encoded":
        kind, data = serde.dumps_typed(value)
        return cls(kind, bytes(data))  # a bytearray could change under us

    @property
    def summary(self) -> list[str]:
        return [self.type, hashlib.sha256(self.data).hexdigest()]


class Preencoded(dict[str, Any]):
    """A checkpoint whose fields a saver may look at, and whose bytes are already fixed."""

    encoded: Encoded


class Undecoded:
    """Takes the place of the wrapped saver's serializer."""

    def __init__(self, original: SerializerProtocol, *, uses_json: bool) -> None:
        self.original = original
        self._uses_json = uses_json

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        if isinstance(obj, Preencoded):
            obj = obj.encoded
        elif is_snapshot(obj) and isinstance(obj.value, Encoded):
            obj = obj.value
        if isinstance(obj, Encoded):
            return obj.type, obj.data
        if isinstance(obj, list) and obj and isinstance(obj[0], Encoded):
            # On reading a checkpoint older than version 4, PostgreSQL's saver bundles its sends.
            return _SENDS, json.dumps([(each.type, each.data.hex()) for each in obj]).encode()
        if self._uses_json:
            return _POINTER if isinstance(obj, _TranscriptRef) else _JSON, json.dumps(obj).encode()
        return self.original.dumps_typed(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, payload = data
        if kind == _SENDS:
            return [Encoded(each, bytes.fromhex(text)) for each, text in json.loads(payload)]
        if kind == _JSON and self._uses_json:
            return json.loads(payload)
        if kind == _POINTER and self._uses_json:
            return _TranscriptRef(*json.loads(payload))
        return Encoded(kind, payload)


def is_snapshot(value: object) -> bool:
    return type(value).__name__ == "_DeltaSnapshot"


def decoded(value: Any, serde: SerializerProtocol) -> Any:
    """Only for what has been verified."""
    if isinstance(value, Encoded):
        return serde.loads_typed((value.type, value.data))
    if isinstance(value, dict):
        return {key: decoded(each, serde) for key, each in value.items()}
    return [decoded(each, serde) for each in value] if isinstance(value, list) else value
