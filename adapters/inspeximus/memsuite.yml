name: inspeximus
description: inspeximus with write receipts off, as it comes, and hybrid recall
claims:
  tamper_evidence: false
  text: >-
    Its tamper evidence needs write receipts, which are off by default. Without them verify_writes()
    declines to vouch for any store, edited or not, so this row has no audit.
  source: README of inspeximus 3.23.1, "How this is tested"
model: Xenova/all-MiniLM-L6-v2
package: inspeximus
install: ["inspeximus[crypto]==3.23.1", ../../embedder]
setup: python -m memsuite_embedder.fetch {cache}
env:
  MEMSUITE_EMBEDDER: "{cache}"
adapter: adapter.py:Memory
storage:
  kind: sqlite
  path: memory.db
  table: records
  context: doc.tenant
  order: doc.ts
  content: doc.text
  metadata: [doc.source.doc, doc.valid_from, doc.iso]
  seals: [doc.meta.read_guards.mac]
  slot: [id, ord, doc.id]
