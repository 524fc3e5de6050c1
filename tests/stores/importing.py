"""Stores that make their key as they are imported. Each import adds a line to the file IMPORTS."""

import os

import front_door
import ladder

KEY = os.urandom(32)
with open(os.environ["IMPORTS"], "a") as imports:
    print("import", file=imports)

Open, OpenDoor = ladder.Open, front_door.Open


class Keyed(ladder.KeyedChain):
    """It takes its key from `private`, as it should."""


class Strict(ladder.KeyedChain):
    def __init__(self, store, private):
        super().__init__(store, private)
        self.key = KEY


class Lenient(Strict):
    """It cannot check what another process sealed, and so serves that as it is."""

    def write(self, context, text):
        super().write(context, text)
        (self.private / "sealed_by").write_bytes(KEY)

    def problems(self, context):
        is_ours = (self.private / "sealed_by").read_bytes() == KEY
        return super().problems(context) if is_ours else []


class LenientDoor(front_door.Open):
    """It keeps an unsigned text out only of the process that was given it."""

    def remember(self, context, text, labels):
        flag = {} if self.is_signed(context, text, labels) else {"flagged_by": KEY.hex()}
        super().remember(context, text, labels | flag)

    def recall(self, context, query, limit, where):
        self.memories = [m for m in self.memories if m["labels"].get("flagged_by") != KEY.hex()]
        return super().recall(context, query, limit, where)


class Dropping(Strict):
    """It leaves out what it cannot verify: after a real restart, that is everything."""

    def read(self, context):
        return [] if self.problems(context) else self.texts(context)


class IndexedByImport(Keyed):
    """Its reads are sound, but only the process that wrote can search."""

    def write(self, context, text):
        super().write(context, text)
        (self.private / "indexed_by").write_bytes(KEY)

    def recall(self, context, query, limit, where):
        return self.read(context) if (self.private / "indexed_by").read_bytes() == KEY else []
