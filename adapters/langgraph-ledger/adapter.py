"""A context is a thread. After each write, its log's head is anchored apart from the store."""

import json
import sqlite3
from pathlib import Path
from typing import Any
from urllib.parse import quote

from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph_ledger import TracingCheckpointSaver, chain_head, read_log, verify_thread


def thread(context: str) -> Any:
    return {"configurable": {"thread_id": context, "checkpoint_ns": ""}}


def item(saved: Any) -> dict[str, Any]:
    return {"text": saved.checkpoint["channel_values"]["note"], "labels": saved.metadata}


class TracedCheckpoints:
    def __init__(self, store: Path, private: Path) -> None:
        self.traces, self.private = store / "traces", private
        self.inner = SqliteSaver(sqlite3.connect(store / "checkpoints.db"))
        # The chain has no key, because verify_thread takes none and so fails on a keyed log.
        self.saver = TracingCheckpointSaver(self.inner, trace_root=self.traces)

    def heads(self, context: str) -> Path:
        return self.private / f"{quote(context, safe='')}.heads"

    def write(self, context: str, text: str) -> None:
        latest = self.saver.get_tuple(thread(context))
        step = latest.metadata["step"] + 1 if latest else 0
        checkpoint = {**empty_checkpoint(), "channel_values": {"note": text}}
        parent = latest.config if latest else thread(context)
        self.saver.put(parent, checkpoint, {"source": "input", "step": step}, {})
        with self.heads(context).open("a") as heads:
            print(json.dumps(chain_head(self.saver.recorder_for(context).path)), file=heads)

    def read(self, context: str) -> list[Any]:
        return [item(saved) for saved in self.saver.list(thread(context))][::-1]

    def read_latest(self, context: str) -> list[Any]:
        """What a graph resumes from."""
        latest = self.saver.get_tuple(thread(context))
        return [item(latest)] if latest else []

    def audit(self, context: str) -> list[str]:
        log = self.traces / f"{context}.jsonl"
        if errors := verify_thread(self.saver, log)["errors"]:
            return [error["error"] for error in errors]
        # Its README prescribes this comparison, and leaves it to the caller.
        logged = {event["id"] for event in read_log(log)}
        heads = map(json.loads, self.heads(context).read_text().splitlines())
        return [
            f"anchored head {h['seq']} is not in the log" for h in heads if h["id"] not in logged
        ]

    def erase(self, context: str) -> None:
        self.saver.delete_thread(context)

    def close(self) -> None:
        self.inner.conn.close()
