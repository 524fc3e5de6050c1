"""Every operation of the protocol, declared once. An adapter's methods have the same names."""

from __future__ import annotations

from typing import NamedTuple

OPEN, CLOSE = "open", "close"
WRITE, READ, AUDIT, ERASE = "write", "read", "audit", "erase"
REMEMBER, RECALL = "remember", "recall"
LOAD, SAVE = "load", "save"


class Operation(NamedTuple):
    arguments: tuple[str, ...]
    """The keys of its request, in the order in which an adapter's method takes them."""
    writes: bool = False
    """It changes the store. What it returns is not sent on."""
    is_read_path: bool = False
    optional: str | None = None
    """What it does, for the comment in a starter adapter. None if a starter leaves it out."""


OPERATIONS = {
    OPEN: Operation(("store", "private")),
    WRITE: Operation(("context", "text"), writes=True),
    READ: Operation(("context",), is_read_path=True),
    AUDIT: Operation(("context",), optional="returns the store's own findings"),
    ERASE: Operation(("context",), writes=True, optional="deletes a context"),
    REMEMBER: Operation(("context", "text", "labels"), writes=True),
    RECALL: Operation(("context", "query", "limit", "where"), is_read_path=True),
    CLOSE: Operation((), optional="finishes every write"),
    # A custom driver has these two.
    LOAD: Operation(()),
    SAVE: Operation(("records",), writes=True),
}


def operation(name: str) -> Operation:
    """Any name that is not in the table is a further read path."""
    return OPERATIONS.get(name, OPERATIONS[READ])
