"""A context is a subject. Each change is followed by a checkpoint, kept apart from the database."""

from pathlib import Path
from typing import Any

from atmem import Memory


def item(record: dict[str, Any]) -> dict[str, Any]:
    labels = {name: record[name] for name in ("source_type", "trust_tier", "confidence", "scope")}
    return {"text": record["content"], "labels": labels}


class Records:
    def __init__(self, store: Path, private: Path) -> None:
        self.memory = Memory(store / "memories.db")
        self.checkpoints = private / "checkpoints.jsonl"

    def write(self, context: str, text: str) -> str | None:
        # Without `force`, it keeps only the sentences that its rules take for facts.
        records = self.memory.remember(context, text, force=True)["records"]
        self.memory.checkpoint(sink_path=self.checkpoints)
        return records[0]["id"] if records else None

    def read(self, context: str) -> list[Any]:
        return [item(record) for record in self.memory.list(context)]

    def recall(self, context: str, query: str, limit: int, where: Any) -> list[Any]:
        return [item(record) for record in self.memory.recall(context, query, limit=limit)]

    def read_persona(self, context: str) -> list[str]:
        """The block that a context pack puts in the system prompt."""
        return [self.memory.build_persona(context, reference_mode="none")["block"]]

    def audit(self, context: str) -> list[str]:
        report = self.memory.verify(context, checkpoints_path=self.checkpoints)
        subject = report["subjects"][context]
        findings = [failure["reason"] for failure in subject["failures"]]
        return findings if subject["chain_valid"] else ["chain_valid: false", *findings]

    def erase(self, context: str) -> None:
        for record in self.memory.list(context):
            self.memory.forget_record(context, record["id"])
        self.memory.checkpoint(sink_path=self.checkpoints)

    # There is no update_record, because a correction is a new record with another id.
    def delete_record(self, context: str, id: str) -> None:
        self.memory.forget_record(context, id)
        self.memory.checkpoint(sink_path=self.checkpoints)

    def close(self) -> None:
        self.memory.close()
