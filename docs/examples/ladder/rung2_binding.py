"""Rung 2: the MAC also says whose note it is, where it stands and how it is labelled."""

from rung0_plain import Note
from rung1_mac import MacStore


class BindingStore(MacStore):
    def seal(self, note: Note, previous_seal: str) -> str:
        return self.mac(note.context, note.position, note.author, note.text)
