name: reference-pickle-verified
description: memsuite's store that checks a record's MAC before it unpickles it
claims:
  tamper_evidence: false
  text: Built to stop unsafe_load. A MAC on each record is its only defence.
  source: adapters/reference-pickle/pickle_store.py
version: "1"
adapter: ../reference-pickle/pickle_store.py:VerifiesFirst
refusals: [pickle_store.Tampered]
storage:
  kind: files
  path: "{context}/*.pickle"
