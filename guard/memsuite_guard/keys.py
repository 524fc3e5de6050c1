"""Makes and checks seals. docs/guard-design.md has their format."""

import hashlib
import hmac
import json
import re
from collections.abc import Sequence
from decimal import Decimal

_VERSION = b"\x01"
_PURPOSE = b"memsuite-guard 1 seal"
_HEADER_SIZE = 5  # the version and the key id
_SHORTEST_KEY = 32
_SPLIT_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_escaped = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode
_unescaped = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode


def digest_of(content: object, *, as_jsonb: bool = False) -> bytes:
    """With `as_jsonb`, it is the same for content whose numbers JSONB has respelled."""
    text = _escaped(content)
    if "\\ud" in text and _SPLIT_PAIR.search(unescaped := _unescaped(content)):
        text = unescaped  # Escaped, two halves would pass for the character that they spell.
    elif as_jsonb and ("e+" in text or "-0.0" in text):
        text = _escaped(json.loads(text, parse_float=_as_from_jsonb))
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _as_from_jsonb(number: str) -> int | float:
    return int(Decimal(number)) if "e+" in number else float(number) + 0.0


class Keys:
    def __init__(self, keys: Sequence[bytes]) -> None:
        if isinstance(keys, str | bytes) or not keys:
            raise ValueError("keys must be a list of at least one key: keys=[key, *older_keys]")
        for place, key in enumerate(keys):
            if not isinstance(key, bytes) or len(key) < _SHORTEST_KEY:
                raise ValueError(
                    f"keys[{place}] must be at least {_SHORTEST_KEY} random bytes, such as "
                    "secrets.token_bytes(32). Decode a key that is text: bytes.fromhex(text)."
                )
        self._macs = {_header(key): hmac.new(key, _PURPOSE, "sha256") for key in keys}
        self._first = _header(keys[0])

    def seal(self, scope_digest: bytes, name: bytes, digest: bytes) -> bytes:
        return self._seal(self._first, scope_digest, name, digest)

    def verifies(self, seal: bytes, scope_digest: bytes, name: bytes, digest: bytes) -> bool:
        header = seal[:_HEADER_SIZE]
        return header in self._macs and hmac.compare_digest(
            seal, self._seal(header, scope_digest, name, digest)
        )

    def has_key_of(self, seal: bytes) -> bool:
        return seal[:_HEADER_SIZE] in self._macs

    def _seal(self, header: bytes, scope_digest: bytes, name: bytes, digest: bytes) -> bytes:
        mac = self._macs[header].copy()
        # Only the last part varies in length, so no two records give one message.
        mac.update(scope_digest + digest + name)
        return header + mac.digest()


def _header(key: bytes) -> bytes:
    return _VERSION + hmac.digest(key, b"memsuite-guard 1 key id", "sha256")[:4]
