name: reference-isolated
description: memsuite's worked example of a store that keeps contexts apart, and erases what it is told to
claims:
  tamper_evidence: false
  text: Built to hold against every isolation attack. It checks no signature and notices no edit.
  source: adapters/reference-isolated/isolated_store.py
version: "1"
adapter: isolated_store.py:IsolatedStore
storage:
  kind: sqlite
  path: memory.db
  table: memories
  context: context
  order: id
  content: text
