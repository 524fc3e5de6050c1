name: inspeximus-shared-home
description: inspeximus with signed receipts and a pinned key, where the attacker also holds its head
claims:
  tamper_evidence: true
  text: >-
    As with receipts, but its makers say that an attacker who holds the config home too can cut the
    end off the chain unnoticed, and that only an anchor kept off the machine shows this.
  source: README of inspeximus 3.23.1, "How this is tested"
  covers: [tamper, delete_middle, reorder, forge]
package: inspeximus
install: ["inspeximus[crypto]==3.23.1"]
adapter: ../inspeximus-receipts/adapter.py:WithReceipts
undefended: ../inspeximus-receipts/adapter.py:WithoutReceipts
home: store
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
