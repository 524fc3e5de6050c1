name: reference-fragile
description: memsuite's store with ordinary bugs, on which every attack of durability and records must land
claims:
  tamper_evidence: false
  text: Built so that each attack of durability and records lands.
  source: adapters/reference-fragile/fragile_store.py
version: "1"
adapter: fragile_store.py:FragileStore
stored_in: JSON
storage: none
not_applicable:
  lost_write: it is for one process, and has no lock
