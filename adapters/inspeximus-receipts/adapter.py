"""A context is a tenant of one store. The store itself keeps the chain's head under HOME."""

from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from inspeximus import Inspeximus


class WithoutReceipts:
    def __init__(self, store: Path, private: Path, **options: Any) -> None:
        # A folder of its own: inspeximus keeps no key under the folder that holds its data.
        (store / "data").mkdir(exist_ok=True)
        self.memory = Inspeximus(str(store / "data/memory.db"), **options)

    def write(self, context: str, text: str) -> None:
        self.memory.for_tenant(context).remember(text, source={"doc": "user"})

    def read(self, context: str) -> list[str]:
        records = self.memory.for_tenant(context).items
        return [record["text"] for record in sorted(records, key=lambda record: record["ts"])]

    def erase(self, context: str) -> None:
        self.memory.for_tenant(context).forget(where=lambda record: True)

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
