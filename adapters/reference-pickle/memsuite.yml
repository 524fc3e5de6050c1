name: reference-pickle
description: memsuite's store that unpickles a record before it checks the MAC
claims:
  tamper_evidence: false
  text: Built so that unsafe_load lands.
  source: adapters/reference-pickle/pickle_store.py
version: "1"
adapter: pickle_store.py:LoadsFirst
refusals: [pickle_store.Tampered]
storage:
  kind: files
  path: "{context}/*.pickle"
