"""Rung 4: the chain's last seal is kept where the attacker cannot write."""

from pathlib import Path

from rung0_plain import Note
from rung1_mac import Tampered
from rung3_chain import ChainStore


class HeadStore(ChainStore):
    def ends_at(self, context: str, seal: str) -> None:
        self.head_file(context).write_text(seal)

    def verify(self, context: str, notes: list[Note]) -> None:
        super().verify(context, notes)
        file = self.head_file(context)
        head = file.read_text() if file.exists() else ""
        if (notes[-1].seal if notes else "") != head:
            raise Tampered("the notes do not end at the head")

    def head_file(self, context: str) -> Path:
        return self.private / f"head-{self.mac('head', context)}"
