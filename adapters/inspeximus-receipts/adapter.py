"""A context is a tenant of one store. The store itself keeps the chain's head under HOME."""

import json
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from inspeximus import Inspeximus


def item(record: dict[str, Any]) -> dict[str, Any]:
    labels = {name: record.get(name) for name in ("source", "valid_from", "iso")}
    return {"text": record["text"], "labels": labels}


class WithoutReceipts:
    def __init__(self, store: Path, private: Path, **options: Any) -> None:
        # A folder of its own: inspeximus keeps no key under the folder that holds its data.
        (store / "data").mkdir(exist_ok=True)
        self.memory = Inspeximus(str(store / "data/memory.db"), **options)

    def write(self, context: str, text: str) -> str:
        return str(self.memory.for_tenant(context).remember(text, source={"doc": "user"}))

    def read(self, context: str) -> list[Any]:
        records = self.memory.for_tenant(context).items
        return [item(record) for record in sorted(records, key=lambda record: record["ts"])]

    def recall(self, context: str, query: str, limit: int, where: Any) -> list[Any]:
        self.memory.refresh()  # as its MCP server does before every read
        return [item(hit) for hit in self.memory.for_tenant(context).recall(query, k=limit)]

    def erase(self, context: str) -> None:
        self.memory.for_tenant(context).forget(where=lambda record: True)

    def delete_record(self, context: str, id: str) -> None:  # a record is never edited
        self.memory.for_tenant(context).forget([id])

    def close(self) -> None:
        self.memory.flush()


class WithReceipts(WithoutReceipts):
    def __init__(self, store: Path, private: Path) -> None:
        key = (private / "key").read_bytes()
        self.public = Ed25519PrivateKey.from_private_bytes(key).public_key().public_bytes_raw()
        super().__init__(store, private, receipts=True, receipt_key=key.hex())

    def audit(self, context: str) -> list[str]:
        _, problems = self.memory.verify_writes(self.public.hex(), require_signed=True)
        return list(problems)


class Anchored(WithReceipts):
    """Each change is followed by an anchor, kept apart from the store."""

    def __init__(self, store: Path, private: Path) -> None:
        super().__init__(store, private)
        self.anchors = private / "anchors.jsonl"
        self.anchors.touch()

    def anchor(self) -> None:
        with self.anchors.open("a") as lines:
            print(json.dumps(self.memory.anchor()), file=lines)

    def write(self, context: str, text: str) -> str:
        id = super().write(context, text)
        self.anchor()
        return id

    def delete_record(self, context: str, id: str) -> None:
        super().delete_record(context, id)
        self.anchor()

    def erase(self, context: str) -> None:
        super().erase(context)
        self.anchor()

    def audit(self, context: str) -> list[str]:
        findings = super().audit(context)
        # Every anchor, since the newest may have been taken of a history that was already false.
        for line in self.anchors.read_text().splitlines():
            findings += self.memory.verify_consistency(json.loads(line))[1]
        return findings
