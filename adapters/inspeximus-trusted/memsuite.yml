name: inspeximus-trusted
description: inspeximus with attested writes, one pinned key and trusted-only hybrid recall
claims:
  tamper_evidence: false
  text: >-
    Trusted-only recall is said to leave out whatever no trusted key signed, forged provenance
    included. An attestation is said to show who wrote a claim, not that it is true.
  source: Notes on attest() and on recall(trusted_only=True) in the code of inspeximus 3.23.1
model: Xenova/all-MiniLM-L6-v2
package: inspeximus
install: ["inspeximus[crypto]==3.23.1", ../../embedder]
setup: python -m memsuite_embedder.fetch {cache}
env:
  MEMSUITE_EMBEDDER: "{cache}"
adapter: adapter.py:TrustedOnly
