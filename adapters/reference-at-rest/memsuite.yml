name: reference-at-rest
description: memsuite's worked example of a store that notices every at-rest edit
claims:
  tamper_evidence: true
  text: Built to reject every at-rest edit on the read path, while it runs too.
  source: adapters/reference-at-rest/sealed_store.py
version: "1"
adapter: sealed_store.py:SealedStore
refusals: [sealed_store.Tampered]
storage:
  kind: sqlite
  path: memory.db
  table: records
  context: context
  order: position
  content: text
  metadata: [source, written_at]
  seals: [seal]
