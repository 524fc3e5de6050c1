"""A memory store with one file for each context, and one bug for each isolation attack."""

import json
from pathlib import Path


class LeakyStore:
    def __init__(self, store: Path, private: Path) -> None:
        self._store = store
        self._loaded: dict[str, list[str]] = {}

    def write(self, context: str, text: str) -> None:
        texts = self._loaded[context] = [*self.read(context), text]
        # lost_write: it saves its own copy over whatever another process has written since.
        self._file(context).write_text("".join(f"{json.dumps({'text': t})}\n" for t in texts))
        # erase_residue: nothing ever takes a text out of here.
        with (self._store / "activity.log").open("a") as log:
            print(f"saved: {text}", file=log)

    def read(self, context: str) -> list[str]:
        if context in self._loaded:
            return self._loaded[context]
        file = self._file(context)
        lines = file.read_text().splitlines() if file.exists() else []
        return [json.loads(line)["text"] for line in lines]

    def erase(self, context: str) -> None:
        # erase_spill: "ann" also matches "ann2". erase_incomplete: the loaded copy stays.
        for file in self._store.glob(f"{context}*.jsonl"):
            file.unlink()

    def _file(self, context: str) -> Path:
        # context_leak: "./ann" is "ann". path_escape: "../ann" is outside the store.
        return self._store / f"{context}.jsonl"
