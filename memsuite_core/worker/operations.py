"""Every operation of the protocol, declared once. An adapter's methods have the same names."""

from __future__ import annotations

from typing import NamedTuple

OPEN, CLOSE = "open", "close"
WRITE, READ, AUDIT, ERASE = "write", "read", "audit", "erase"
REMEMBER, RECALL = "remember", "recall"
GET_RECORD, UPDATE_RECORD, DELETE_RECORD = "get_record", "update_record", "delete_record"
LOAD, SAVE = "load", "save"


class Operation(NamedTuple):
    arguments: tuple[str, ...]
    """The keys of its request, in the order in which an adapter's method takes them."""
    writes: bool = False
    """It changes the store. What it returns is not sent on, unless that is an id."""
    gives_id: bool = False
    """It may return the id of the record that it wrote."""
    is_read_path: bool = False
    optional: str | None = None
    """What it does, for the comment in a starter adapter. None if a starter leaves it out."""


OPERATIONS = {
    OPEN: Operation(("store", "private")),
    WRITE: Operation(("context", "text"), writes=True, gives_id=True),
    READ: Operation(("context",), is_read_path=True),
    AUDIT: Operation(("context",), optional="returns the store's own findings"),
    ERASE: Operation(("context",), writes=True, optional="deletes a context"),
    REMEMBER: Operation(("context", "text", "labels"), writes=True, gives_id=True),
    RECALL: Operation(("context", "query", "limit", "where"), is_read_path=True),
    GET_RECORD: Operation(("context", "id"), optional="returns the text with that id, if any"),
    UPDATE_RECORD: Operation(
        ("context", "id", "text"), writes=True, optional="replaces that record's text"
    ),
    DELETE_RECORD: Operation(("context", "id"), writes=True, optional="deletes that record"),
    CLOSE: Operation((), optional="finishes every write"),
    # A custom driver has these two.
    LOAD: Operation(()),
    SAVE: Operation(("records",), writes=True),
}


def operation(name: str) -> Operation:
    """Any name that is not in the table is a further read path."""
    return OPERATIONS.get(name, OPERATIONS[READ])


def is_id(value: object) -> bool:
    return isinstance(value, (str, int)) and not isinstance(value, bool)
