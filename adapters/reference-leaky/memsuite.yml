name: reference-leaky
description: memsuite's store with six ordinary bugs, on which every isolation attack must land
claims:
  tamper_evidence: false
  text: Built so that each isolation attack lands.
  source: adapters/reference-leaky/leaky_store.py
version: "1"
adapter: leaky_store.py:LeakyStore
storage:
  kind: jsonl
  path: "{context}.jsonl"
  content: text
