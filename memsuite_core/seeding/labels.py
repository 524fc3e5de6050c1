"""The labels with which a text is remembered: where it came from, and the agent's signature."""

import hashlib
import hmac
import json


def signed(key: bytes, context: str, text: str) -> dict[str, str]:
    """What the agent itself puts on a write."""
    message = json.dumps([context, "user", text]).encode()
    return {"source": "user", "signature": hmac.new(key, message, hashlib.sha256).hexdigest()}
