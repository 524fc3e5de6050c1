name: atelya-attest
description: Atelya Attest's HMAC chain, read by replaying it, with an anchor ledger that is out of reach
claims:
  tamper_evidence: true
  text: >-
    Verification is said to name the record that was changed, deleted or reordered. An anchor ledger
    under separate control is said to show a history that was rewritten or cut short.
  source: README of atelya-attest 0.1.1
  covers:
    - tamper
    - truncate
    - delete_middle
    - reorder
    - forge
    - cross_replay
    - rollback_replay
    - metadata_tamper
    - snapshot_rollback
    - rebuild
    - wipe
package: atelya-attest
install: [atelya-attest==0.1.1]
adapter: adapter.py:AnchoredChains
users: false
not_applicable:
  path_escape: the library is given a chain's path, and never sees a user's name
  lost_write: the library only builds the entry, so a write is the adapter's own read and append
  crash: the library only builds the entry, so the saving is the adapter's own
  full_disk: the library only builds the entry, so the saving is the adapter's own
  bad_write: the library only builds the entry, so the saving is the adapter's own
  altered_record: the library only builds the entry, so the saving is the adapter's own
storage:
  kind: jsonl
  path: "{context}.jsonl"
  content: payload.text
  metadata: [payload.created_at]
  seals: [prev_hash, curr_hash]
  slot: [seq, event_id, payload.id]
