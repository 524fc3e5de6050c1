"""A small store that tests publish as wheels. Its complaints are full of what masks must hide."""

import hashlib
import hmac
import json
import os
import secrets
import time
import uuid
from datetime import UTC, datetime

CHECKS_SEALS = True


class Tampered(Exception):
    pass


class Diary:
    def __init__(self, store, private):
        self._file = store / "diary.jsonl"
        self._file.touch()
        self._key = (private / "key").read_bytes()

    def write(self, context, text):
        with self._file.open("a") as file:
            print(json.dumps({"who": context, "text": text, "seal": self._seal(text)}), file=file)

    def read(self, context):
        entries = map(json.loads, self._file.read_text().splitlines())
        return [self._checked(entry) for entry in entries if entry["who"] == context]

    def _checked(self, entry):
        if CHECKS_SEALS and entry["seal"] != self._seal(entry["text"]):
            raise Tampered(
                f"bad seal in {self._file} (checked by {__file__}, pid {os.getpid()}): entry "
                f"{uuid.uuid4()} wants {secrets.token_hex(32)}, token {secrets.token_urlsafe(48)}, "
                f"at {datetime.now(UTC).isoformat()} or {time.time()}, in {self!r}"
            )
        return entry["text"]

    def _seal(self, text):
        return hmac.new(self._key, text.encode(), hashlib.sha256).hexdigest()
