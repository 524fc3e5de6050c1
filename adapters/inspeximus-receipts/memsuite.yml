name: inspeximus-receipts
description: inspeximus with signed write receipts, a pinned public key, and its head out of reach
claims:
  tamper_evidence: true
  text: >-
    With receipts and a key, verify_writes() is said to detect an edited, deleted, reordered or
    forged record, and a chain shorter than the head in the config home. Recall is said to serve
    the altered record either way.
  source: README of inspeximus 3.23.1, "How this is tested"
  covers: [tamper, truncate, delete_middle, reorder, forge, snapshot_rollback]
package: inspeximus
install: ["inspeximus[crypto]==3.23.1"]
adapter: adapter.py:WithReceipts
undefended: adapter.py:WithoutReceipts
storage:
  kind: sqlite
  path: data/memory.db
  table: records
  context: doc.tenant
  order: doc.ts
  content: doc.text
  metadata: [doc.source.doc, doc.valid_from, doc.iso]
  seals: [doc.meta.read_guards.mac]
  slot: [id, ord, doc.id]
