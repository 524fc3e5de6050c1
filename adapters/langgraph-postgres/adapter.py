"""A context is a thread, and each record is one checkpoint of it."""

from pathlib import Path
from typing import Any

from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg import Connection
from psycopg.rows import dict_row


def thread(context: str) -> Any:
    return {"configurable": {"thread_id": context, "checkpoint_ns": ""}}


class Checkpoints:
    def __init__(self, store: Path, private: Path) -> None:
        url = (private / "url").read_text()
        self.saver = PostgresSaver(Connection.connect(url, autocommit=True, row_factory=dict_row))
        self.saver.setup()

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
