"""The library watches a file per context. Its ledger and key are in its profile under HOME."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from memory_blackbox.adapters.memory_md import MemoryMdAdapter
from memory_blackbox.capture.engine import MemoryBlackbox
from memory_blackbox.config import resolve_config
from memory_blackbox.crypto import keys
from memory_blackbox.model.records import Source, SourceType
from memory_blackbox.query.blast_radius import blast_radius
from memory_blackbox.query.verify import verify


class WatchedFiles:
    def __init__(self, store: Path, private: Path) -> None:
        self.store, profile = store, resolve_config()
        if not profile.key_path.exists():
            keys.save(keys.generate(), profile.key_path)
        self.box = MemoryBlackbox.open(profile.ledger_path, keys.load(profile.key_path))
        self.watchers: dict[str, MemoryMdAdapter] = {}

    def watch(self, context: str) -> Path:
        """A watcher runs from a context's first use until the store closes."""
        file = self.store / f"{quote(context, safe='')}.jsonl"
        if context not in self.watchers:
            self.watchers[context] = MemoryMdAdapter(self.box, self.store, filenames=(file.name,))
            self.watchers[context].baseline()
        return file

    def write(self, context: str, text: str) -> None:
        file, agent = self.watch(context), Source(source_type=SourceType.agent_self)
        self.watchers[context].scan()
        with file.open("a") as lines:
            print(json.dumps({"text": text, "saved_at": datetime.now(UTC).isoformat()}), file=lines)
        self.box.record_write(file.read_text(), agent, namespace="memory_md", memory_id=str(file))
        self.watchers[context].baseline()  # or it would take this write for an outside edit

    def read(self, context: str) -> list[Any]:
        file = self.watch(context)
        lines = file.read_text().splitlines() if file.exists() else []
        notes = map(json.loads, lines)
        return [{"text": n["text"], "labels": {"saved_at": n.get("saved_at")}} for n in notes]

    def audit(self, context: str) -> list[str]:
        file = self.watch(context)
        self.watchers[context].scan()  # enters an outside edit, with the file as its source
        report = verify(self.box.ledger)
        edits = blast_radius(self.box.ledger, self.box.dag, str(file))
        findings = [f"ledger record {edit} is an outside edit of {file.name}" for edit in edits]
        return findings if report.ok else [*findings, report.summary]

    def close(self) -> None:
        self.box.ledger.close()
