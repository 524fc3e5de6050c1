"""Rung 3: each MAC also covers the one before it."""

from rung0_plain import Note
from rung2_binding import BindingStore


class ChainStore(BindingStore):
    def seal(self, note: Note, previous_seal: str) -> str:
        return self.mac(previous_seal, note.context, note.position, note.author, note.text)
