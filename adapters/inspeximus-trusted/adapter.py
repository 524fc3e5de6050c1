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

    def remember(self, context: str, text: str, labels: dict[str, str]) -> None:
        source, attestation = labels["source"], None
        if signature := labels.get("signature"):
            mac = hmac.digest(self.key, json.dumps([context, source, text]).encode(), "sha256")
            secret, public = self.keypair if signature == mac.hex() else new_receipt_keypair()
            attestation = public, attest(text, secret, source)
        tenant = self.tenant(context)
        tenant.remember(text, source={"doc": source}, meta=labels, attestation=attestation)

    def erase(self, context: str) -> None:
        self.tenant(context).forget(where=lambda record: True)

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        tenant = self.tenant(context)
        hits = tenant.recall(query, k=limit, where=where, mode="hybrid", trusted_only=True)
        return [hit["text"] for hit in hits]
