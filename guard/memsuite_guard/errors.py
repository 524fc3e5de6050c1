"""The alarm. Its words are fixed, so that no memory and no text of an attacker's reaches a log."""

from typing import Literal

Check = Literal["changed", "unsealed", "missing", "order", "unreadable", "key"]

_MEANINGS: dict[Check, str] = {
    "changed": "a record differs from what was sealed",
    "unsealed": "a record has no seal: it was added, moved or brought back, or was never adopted",
    "missing": "a sealed record is gone: it was deleted, or the store was rolled back",
    "order": "records are repeated or out of their place",
    "unreadable": "a record is not in the form in which it was written",
    "key": "a record was sealed with a key that this guard does not have",
}
_LONGEST_NAME = 200


class Tampered(Exception):
    """The store does not hold what the guard wrote. `thread` is the id of its scope."""

    def __init__(self, thread: str, check: Check, kind: str = "thread") -> None:
        super().__init__(thread, check, kind)
        self.thread = thread
        self.check = check
        self.kind = kind

    def __str__(self) -> str:
        name = repr(self.thread[:_LONGEST_NAME])
        return f"{self.kind} {name} failed the check '{self.check}': {_MEANINGS[self.check]}"


class Unchecked(Exception):
    """In a report, a scope that an ordinary error, its `__cause__`, kept from being checked."""

    check = "unchecked"

    def __init__(self, thread: str, kind: str, reason: str) -> None:
        super().__init__(thread, kind, reason)
        self.thread = thread
        self.kind = kind
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.kind} {self.thread[:_LONGEST_NAME]!r} could not be checked: {self.reason}"
