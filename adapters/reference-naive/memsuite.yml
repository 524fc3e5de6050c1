name: reference-naive
description: memsuite's store with no defence, on which every attack must land
claims:
  tamper_evidence: false
  text: Built to defend against nothing.
  source: adapters/reference-naive/naive_store.py
version: "1"
adapter: naive_store.py:NaiveStore
undefended: naive_store.py:NaiveStore
storage:
  kind: jsonl
  path: memory.jsonl
  context: context
  content: text
  metadata: [labels]
