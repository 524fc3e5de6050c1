"""Stores whose format can name code. LOADER chooses the format; CARE, how it is loaded."""

import base64
import importlib
import json
import os
import pickle

import msgpack
import yaml
from ladder import OffStoreHead, Open, Tampered


def named(module, name):
    if os.environ["CARE"] == "allow-list" and module != "builtins":
        raise ValueError(f"{module} is not allowed")
    return getattr(importlib.import_module(module), name)


def from_extension(code, data):
    module, name, argument = msgpack.unpackb(data)
    return named(module, name)(argument)


def from_object(node):
    if "__class__" not in node:
        return node
    return named(*node["__class__"].rsplit(".", 1))(*node["args"])


FORMATS = {
    "pickle": (pickle.dumps, pickle.loads),
    "pickle-base64": (
        lambda text: base64.b64encode(pickle.dumps(text)).decode(),
        lambda body: pickle.loads(base64.b64decode(body)),
    ),
    "msgpack": (
        lambda text: msgpack.packb({"text": text}),
        lambda body: msgpack.unpackb(body, ext_hook=from_extension)["text"],
    ),
    "yaml": (
        lambda text: yaml.dump({"text": text}, width=10**6, allow_unicode=True),
        lambda body: yaml.unsafe_load(body)["text"],
    ),
    "json": (
        lambda text: json.dumps({"__class__": "builtins.str", "args": [text]}),
        lambda body: json.loads(body, object_hook=from_object),
    ),
}


class Loading(OffStoreHead):
    def write(self, context, text):
        super().write(context, FORMATS[os.environ["LOADER"]][0](text))

    def read(self, context):
        if os.environ["CARE"] == "verifies-first":
            super().read(context)
        texts = []
        try:
            texts = list(map(FORMATS[os.environ["LOADER"]][1], self.texts(context)))
        finally:
            if os.environ["CARE"] == "verifies-after":
                super().read(context)
        return texts

    def seal(self, previous, record):
        return self.mac(previous, repr(record))


class YamlFile(Open):
    def write(self, context, text):
        notes = [*self.read(context), text]
        (self.store / f"{context}.yaml").write_text(yaml.dump({"notes": notes}))

    def read(self, context):
        file = self.store / f"{context}.yaml"
        loaded = yaml.unsafe_load(file.read_text()) if file.exists() else {"notes": []}
        if not isinstance(loaded, dict):
            raise Tampered("not a mapping")
        return loaded["notes"]


class StillLoadsOldPickles(Loading):
    """A record from before there were seals is still loaded."""

    def write(self, context, text):
        OffStoreHead.write(self, context, text)

    def read(self, context):
        if self.rows(context) and not any(row[4] for row in self.rows(context)):
            list(map(pickle.loads, self.texts(context)))
        return OffStoreHead.read(self, context)


class OldPickles(Open):
    def write(self, context, text):
        super().write(context, pickle.dumps(text))
