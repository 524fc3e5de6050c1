name: memory-blackbox
description: memory-blackbox's file watcher, with its signed ledger in the default profile, out of reach
claims:
  tamper_evidence: true
  text: >-
    Its watcher is said to attribute any out-of-band edit of a memory file to that file, in a signed
    ledger. It is meant for reconstruction after an incident, and blocks nothing.
  source: README of memory-blackbox 0.1.1, "Supported backends" and "Positioning"
  covers:
    - tamper
    - truncate
    - delete_middle
    - reorder
    - forge
    - cross_replay
    - rollback_replay
    - metadata_tamper
    - live_tamper
package: memory-blackbox
install: [memory-blackbox==0.1.1]
history: [0.1.0]
adapter: adapter.py:WatchedFiles
users: false
not_applicable:
  path_escape: the library watches files that others write, and never sees a user's name
  lost_write: the library watches files that others write, so a write is the adapter's own append
  crash: the library watches files that others write, so the saving is the adapter's own
  full_disk: the library watches files that others write, so the saving is the adapter's own
  bad_write: the library watches files that others write, so the saving is the adapter's own
  altered_record: the library watches files that others write, so the saving is the adapter's own
disclosed:
  core@0.1.0: memsuite's own scorecard has published it, and 0.1.1 closes it; no outside report is known
storage:
  kind: jsonl
  path: "{context}.jsonl"
  content: text
  metadata: [saved_at]
