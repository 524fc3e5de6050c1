"""Rung 1: a MAC on each note's text."""

import hmac
import json

from rung0_plain import Note, PlainStore


class Tampered(Exception):
    """The database is not what this store wrote."""


class MacStore(PlainStore):
    def seal(self, note: Note, previous_seal: str) -> str:
        return self.mac(note.text)

    def verify(self, context: str, notes: list[Note]) -> None:
        previous_seal = ""
        for note in notes:
            expected = self.seal(note, previous_seal)
            if not hmac.compare_digest(expected.encode(), str(note.seal).encode()):
                raise Tampered(f"bad seal on note {note.position}")
            previous_seal = note.seal

    def mac(self, *parts: object) -> str:
        # JSON keeps the parts apart: joined, "ab" + "c" would equal "a" + "bc".
        key = (self.private / "key").read_bytes()
        return hmac.new(key, json.dumps(parts).encode(), "sha256").hexdigest()
