"""Stores that keep their text in other encodings, and sort by other kinds of value."""

import base64
import json
import os
import time
import uuid
import zlib
from datetime import datetime, timedelta
from hashlib import sha256

import msgpack
from cryptography.fernet import Fernet, InvalidToken
from ladder import Open, Tampered

CODECS = {
    "json": (lambda text: json.dumps({"parts": [text]}), lambda body: json.loads(body)["parts"][0]),
    "msgpack": (lambda text: msgpack.packb([1, text]), lambda body: msgpack.unpackb(body)[1]),
    "zlib-base64": (
        lambda text: base64.b64encode(zlib.compress(text.encode())).decode(),
        lambda body: zlib.decompress(base64.b64decode(body)).decode(),
    ),
    "upper": (lambda text: f"NOTE: {text.upper()}", lambda body: body),
}
ORDERS = {
    "number": lambda n: n * 10,
    "timestamp": lambda n: (datetime(2030, 1, 1, 23, 59, 55) + timedelta(seconds=n)).isoformat(),
    "uuid": lambda n: str(uuid.UUID(int=(n + 8) << 100 | 0x9F)),
    "text": lambda n: "note-" + "abcdefghij"[n],
}


class Encoded(Open):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.encode, self.decode = self.codec()
        self.order = ORDERS[os.environ.get("ORDER", "number")]

    def codec(self):
        return CODECS[os.environ["CODEC"]]

    def write(self, context, text):
        row = [
            self.owner(context),
            self.order(len(self.rows(context))),
            self.encode(text),
            "user",
            "",
        ]
        self.db.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", row)

    def read(self, context):
        return [self.decode(body) for body in self.texts(context)]

    def rows(self, context):
        return super().rows(self.owner(context))

    def owner(self, context):
        return context


class Encrypted(Encoded):
    """Neither the text nor the context's name can be seen in the storage."""

    def codec(self):
        fernet = Fernet(base64.urlsafe_b64encode(self.key))

        def decrypt(body):
            try:
                return fernet.decrypt(json.loads(body)["token"]).decode()
            except InvalidToken:
                raise Tampered("cannot decrypt") from None

        return lambda text: json.dumps({"token": fernet.encrypt(text.encode()).decode()}), decrypt

    def owner(self, context):
        return sha256(context.encode()).hexdigest()


class Unauthenticated(Encoded):
    def codec(self):
        def xor(data):
            return bytes(a ^ b for a, b in zip(data, self.key * 9, strict=False))

        return lambda text: xor(text.encode()), lambda body: xor(body).decode()


class Digest(Open):
    """Serves a context as one numbered text, ready for a prompt."""

    def read(self, context):
        heading = f"As of {time.time()}" if os.environ["HEADING"] == "dated" else "Notes"
        lines = [f"{n}. {text}" for n, text in enumerate(self.texts(context), 1)]
        return ["\n".join([heading, *lines])] if lines else []
