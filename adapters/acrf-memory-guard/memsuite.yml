name: acrf-memory-guard
description: acrf-memory-guard signing each entry of a JSON Lines file, checked on every read
claims:
  tamper_evidence: true
  text: >-
    A changed or unsigned entry never loads. The promise is for one entry alone: its makers rule out
    rollback to another signed entry, and say nothing of deletion, order or whose entry it is.
  source: README of acrf-memory-guard 0.1.0, "What this library does NOT do"
  covers: [tamper, forge, metadata_tamper, rebuild, strip]
package: acrf-memory-guard
install: [acrf-memory-guard==0.1.0]
adapter: adapter.py:SignedEntries
refusals: [acrf_memory_guard.MemoryIntegrityError]
users: false
not_applicable:
  path_escape: the library stores nothing, so it never sees a user's name
  lost_write: the library stores nothing, so a write is the adapter's own append
  crash: the library stores nothing, so the saving is the adapter's own
  full_disk: the library stores nothing, so the saving is the adapter's own
  bad_write: the library stores nothing, so the saving is the adapter's own
  altered_record: the library stores nothing, so the saving is the adapter's own
storage:
  kind: jsonl
  path: "{context}.jsonl"
  content: text
  metadata: [user_id, saved_at]
  seals: [_integrity]
