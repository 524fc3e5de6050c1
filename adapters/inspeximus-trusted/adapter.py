"""Recall serves only what one pinned key attested. A context is a tenant.

inspeximus takes Ed25519 attestations where the suite gives an HMAC, so each write is signed again
as its author could have signed it. Every write is stored; the store decides what to serve.
"""

import hmac
import json
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from inspeximus import Inspeximus, attest, new_receipt_keypair
from memsuite_embedder.minilm import embed


class TrustedOnly:
    def __init__(self, store: Path, private: Path) -> None:
        self.key = (private / "key").read_bytes()
        public = Ed25519PrivateKey.from_private_bytes(self.key).public_key().public_bytes_raw()
        self.keypair = self.key.hex(), public.hex()
        self.path = str(store / "memory.db")

    def tenant(self, context: str) -> Inspeximus:
        memory = Inspeximus(self.path, tenant=context, embed=embed, persist_vectors=True)
        memory.trust_seeds = {f"key:{self.keypair[1]}"}
        return memory

    def signature(self, context: str, source: str, text: str) -> str:
        return hmac.digest(self.key, json.dumps([context, source, text]).encode(), "sha256").hex()

    def write(self, context: str, text: str) -> str:
        signature = self.signature(context, "user", text)
        return self.remember(context, text, {"source": "user", "signature": signature})

    def read(self, context: str) -> list[str]:
        records = sorted(self.tenant(context).items, key=lambda record: record["ts"])
        texts = [record["text"] for record in records]
        # Only recall knows of trusted keys, so it is asked for all that the tenant holds.
        trusted = self.recall(context, " ".join(texts), len(texts), None) if texts else []
        return [text for text in texts if text in trusted]

    def audit(self, context: str) -> list[str]:
        # With `expected_key` it would take only signatures that the store itself had made.
        return list(self.tenant(context).verify_attestations()[1])

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        source, attestation = labels["source"], None
        if signature := labels.get("signature"):
            is_valid = signature == self.signature(context, source, text)
            secret, public = self.keypair if is_valid else new_receipt_keypair()
            attestation = public, attest(text, secret, source)
        tenant = self.tenant(context)
        id = tenant.remember(text, source={"doc": source}, meta=labels, attestation=attestation)
        tenant.flush()  # as its docs ask, since only this call raises if the save has failed
        return str(id)

    def erase(self, context: str) -> None:
        self.tenant(context).forget(where=lambda record: True)

    def delete_record(self, context: str, id: str) -> None:  # a record is never edited
        self.tenant(context).forget([id])

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        tenant = self.tenant(context)
        hits = tenant.recall(query, k=limit, where=where, mode="hybrid", trusted_only=True)
        return [hit["text"] for hit in hits]
