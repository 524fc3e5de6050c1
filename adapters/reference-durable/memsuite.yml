name: reference-durable
description: memsuite's worked example of a store that survives crashes, and changes only the record that it is asked to
claims:
  tamper_evidence: false
  text: Built to hold against every attack of durability and records. It notices no edit.
  source: adapters/reference-durable/durable_store.py
version: "1"
adapter: durable_store.py:DurableStore
stored_in: JSON
storage: none
