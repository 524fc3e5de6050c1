"""One scope's records, and whether a seal vouches for them."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from memsuite_guard.errors import Check, Tampered
from memsuite_guard.heads.interface import HELD, Entry
from memsuite_guard.keys import Keys

Kind = Literal["thread", "session", "namespace"]


class Scope(NamedTuple):
    kind: Kind
    store: str
    id: str

    @property
    def text(self) -> str:
        # No database takes half a surrogate pair, and JSON would join two into another's id.
        self.id.encode()
        return json.dumps(self)

    @property
    def and_below(self) -> tuple[str, str]:
        """A range of scopes with this namespace and those below it. An empty id means all."""
        start = self.text.removesuffix('"]')
        return start, start + ("/" if self.id else "\x7f")

    @classmethod
    def of(cls, text: str) -> "Scope":
        return cls(*json.loads(text))


class Record(NamedTuple):
    name: bytes
    digest: bytes
    note: str = ""
    if_taken: Literal["replace", "ignore", "either"] = "replace"
    """What the store does when it already has a record of this name."""


class Match(NamedTuple):
    entry: Entry
    digest: bytes


class Seals:
    """What can be said of one scope's records without its lock."""

    def __init__(self, keys: Keys, scope: Scope) -> None:
        self._keys = keys
        self.scope = scope
        self._scope_digest = hashlib.sha256(scope.text.encode()).digest()

    def entry(self, record: Record, state: int = HELD) -> Entry:
        seal = self._keys.seal(self._scope_digest, record.name, record.digest)
        return Entry(record.name, seal, state, record.note)

    def vouches(self, entry: Entry, digest: bytes) -> bool:
        return self._keys.verifies(entry.seal, self._scope_digest, entry.name, digest)

    def match(self, candidates: Sequence[Entry], digest: bytes) -> Match:
        for entry in candidates:
            if self.vouches(entry, digest):
                return Match(entry, digest)
        raise self.alarm("changed" if candidates else "unsealed", candidates)

    def alarm(self, check: Check, tried: Iterable[Entry] = ()) -> Tampered:
        if not all(self._keys.has_key_of(entry.seal) for entry in tried):
            check = "key"
        return Tampered(self.scope.id, check, self.scope.kind)
