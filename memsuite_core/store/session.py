"""Typed calls to one process of a store, whatever carries them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

from memsuite_core.store.json_lines import Message
from memsuite_core.store.signals import Failed, Refused, StoreSignal, Unsupported
from memsuite_core.util.errors import UsageError
from memsuite_core.util.words import quote
from memsuite_core.worker.operations import AUDIT, CLOSE, GET_RECORD, OPEN, READ, RECALL, WRITE


class Connection(ABC):
    """One phase of a store: a forked worker, a new worker, a command, or a network session."""

    @abstractmethod
    def exchange(self, request: Message) -> Message:
        """The reply. Raises Failed if none comes."""

    @abstractmethod
    def end(self, closed: bool) -> None:
        """Return once nothing of this phase is running. `closed`: it has answered `close`."""


Writing = Callable[[str], AbstractContextManager[None]]
"""It surrounds each call that writes a text."""
_REPLY_KEYS = ("result", "refused", "unsupported", "error")


class Item(NamedTuple):
    text: str
    labels: Mapping[str, Any]


class Reply(NamedTuple):
    items: list[Item]
    findings: list[str]

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self.items]


class Session:
    def __init__(self, connection: Connection, complaints: set[str], writing: Writing) -> None:
        self._writing = writing
        self._connection = connection
        self._complaints = complaints
        self.opened: Any = None
        """The result of `open`."""
        self.lacks_audit = False

    def write(self, context: str, text: str) -> None:
        self.call(WRITE, context=context, text=text)

    def read(self, context: str, path: str = READ) -> Reply:
        return self.ask(path, context=context)

    def audit(self, context: str) -> list[str]:
        if self.lacks_audit:
            return []
        try:
            findings = _texts(AUDIT, self.call(AUDIT, context=context))
        except Unsupported:
            self.lacks_audit = True
            return []
        self._note(findings)
        return findings

    def search(
        self, context: str, query: str, limit: int, where: Mapping[str, str] | None = None
    ) -> Reply:
        return self.ask(RECALL, context=context, query=query, limit=limit, where=where)

    def call(self, operation: str, **arguments: Any) -> Any:
        try:
            with self._writing(arguments["text"]) if "text" in arguments else nullcontext():
                return _unwrap(self._connection.exchange({"op": operation, **arguments}))
        except StoreSignal as signal:
            signal.operation = operation
            if not isinstance(signal, Unsupported):
                self._complaints.add(signal.words)
            raise

    def ask(self, operation: str, **arguments: Any) -> Reply:
        result = self.call(operation, **arguments)
        if operation == GET_RECORD:
            result = [] if result is None else [result]
        reply = _reply(operation, result)
        self._note(reply.findings)
        return reply

    def _note(self, findings: list[str]) -> None:
        self._complaints.update(map(quote, findings[:1]))


@contextmanager
def open_session(
    connection: Connection, opening: Message, complaints: set[str], writing: Writing
) -> Iterator[Session]:
    """Open the store; close it afterwards. A fault in closing never hides an earlier signal."""
    session = Session(connection, complaints, writing)
    closed = False

    def close() -> None:
        nonlocal closed
        with suppress(Unsupported):
            session.call(CLOSE)
        closed = True

    try:
        session.opened = session.call(OPEN, **opening)
        yield session
    except Exception as error:
        lost_contact = isinstance(error, Failed) and error.lost_contact
        if not lost_contact and not isinstance(error, UsageError):
            with suppress(StoreSignal):
                close()
        raise
    else:
        try:
            close()
        except Refused as refusal:
            raise Failed("RefusedOnClose", refusal.words, CLOSE) from None
    finally:
        connection.end(closed)


def _unwrap(reply: Message) -> Any:
    keys = [key for key in _REPLY_KEYS if key in reply]
    if len(keys) > 1:  # some serialisers spell out the absent ones as null
        keys = [key for key in keys if reply[key] is not None] or ["result"]
    if len(keys) != 1:
        raise Failed(
            "BadReply",
            f"a reply holds exactly one of {', '.join(_REPLY_KEYS)}, and logs go to stderr; "
            f"this one has {', '.join(list(reply)[:8]) or 'no key'}",
        )
    value = reply[keys[0]]
    match keys[0]:
        case "refused" if isinstance(value, str):
            raise Refused(value)
        case "refused":
            raise Failed("BadReply", "`refused` must hold the store's words as text")
        case "unsupported":
            raise Unsupported(value)
        case "error":
            failed = Failed(str(reply.get("type", "Error")), value, error_class=reply.get("class"))
            failed.is_declared = reply.get("declared") is True
            raise failed
    return value


def _reply(operation: str, result: Any) -> Reply:
    findings = []
    if isinstance(result, list) and len(result) == 2 and isinstance(result[0], list):
        result, findings = result[0], _texts(operation, result[1])
    if not isinstance(result, list):
        _texts(operation, result)
    texts = _texts(operation, [item["text"] if _is_labelled(item) else item for item in result])
    labels = [(_is_labelled(item) and item.get("labels")) or {} for item in result]
    return Reply(list(map(Item, texts, labels)), findings)


def _is_labelled(item: Any) -> bool:
    return isinstance(item, dict) and "text" in item and isinstance(item.get("labels") or {}, dict)


def _texts(operation: str, result: Any) -> list[str]:
    if not isinstance(result, list):
        found = type(result).__name__
    elif wrong := [item for item in result if not isinstance(item, str)]:
        found = f"a list that holds {type(wrong[0]).__name__}"
    else:
        return result
    raise Failed("BadReply", f"expected a list of strings, but got {found}", operation)
