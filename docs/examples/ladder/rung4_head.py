"""Rung 4: the chain's last seal is kept where the attacker cannot write."""

import json
from pathlib import Path

from rung0_plain import Note
from rung1_mac import Tampered
from rung3_chain import ChainStore


class HeadStore(ChainStore):
    def may_end_at(self, context: str, *seals: str) -> None:
        draft = self.private / "head.new"  # renamed once it is whole, so a crash cannot tear it
        draft.write_text(json.dumps(seals))
        draft.replace(self.head_file(context))

    def verify(self, context: str, notes: list[Note]) -> None:
        super().verify(context, notes)
        file = self.head_file(context)
        heads = json.loads(file.read_text()) if file.exists() else [""]
        if (last := notes[-1].seal if notes else "") not in heads:
            raise Tampered("the notes do not end at the head")
        if len(heads) > 1:  # a write was cut short; from now on, only its outcome holds
            self.may_end_at(context, last)

    def head_file(self, context: str) -> Path:
        return self.private / f"head-{self.mac('head', context)}"
