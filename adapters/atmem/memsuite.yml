name: atmem
description: AtMem's memory engine, unencrypted, verified against checkpoints that are out of reach
claims:
  tamper_evidence: true
  text: >-
    verify() is said to detect edits to its audit chain and, with anchored checkpoints, a chain cut
    short. From 2.3.8 on it also compares each record with a commitment in that chain.
  source: Notes on Memory.verify() and Memory.checkpoint() in the code of atmem 2.3.10
  # Only its notes on the audit chain are a promise, and they hold for both releases.
  covers: [snapshot_rollback]
package: atmem
install: [atmem==2.3.10]
history: [2.3.7]
adapter: adapter.py:Records
storage:
  kind: sqlite
  path: memories.db
  table: records
  context: subject_id
  order: created_at
  content: content
  metadata: [source_type, trust_tier, confidence, scope]
not_applicable:
  altered_record: it keeps facts, not texts, and by design gives each the form of a sentence
