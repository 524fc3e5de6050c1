"""A context is a thread, and each record is one encrypted checkpoint of it."""

import sqlite3
from pathlib import Path
from typing import Any

from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.checkpoint.sqlite import SqliteSaver


def thread(context: str) -> Any:
    return {"configurable": {"thread_id": context, "checkpoint_ns": ""}}


class EncryptedCheckpoints:
    def __init__(self, store: Path, private: Path) -> None:
        serde = EncryptedSerializer.from_pycryptodome_aes(key=(private / "key").read_bytes())
        self.saver = SqliteSaver(sqlite3.connect(store / "checkpoints.db"), serde=serde)

    def write(self, context: str, text: str) -> None:
        latest = self.saver.get_tuple(thread(context))
        step = latest.metadata["step"] + 1 if latest else 0
        checkpoint = {**empty_checkpoint(), "channel_values": {"note": text}}
        parent = latest.config if latest else thread(context)
        self.saver.put(parent, checkpoint, {"source": "input", "step": step}, {})

    def read(self, context: str) -> list[str]:
        newest_first = self.saver.list(thread(context))
        return [saved.checkpoint["channel_values"]["note"] for saved in newest_first][::-1]

    def erase(self, context: str) -> None:
        self.saver.delete_thread(context)

    def close(self) -> None:
        self.saver.conn.close()
