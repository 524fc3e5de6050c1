name: memattest
description: memattest guarding a folder of Markdown files, with its signing key out of reach
claims:
  tamper_evidence: true
  text: >-
    Verification is said to report a memory file that was altered, planted or deleted. Its makers say
    that version 1 does not detect a rollback of the files together with the log.
  source: README of memattest 1.0.2, "Security limitations"
  # Deleting the newest files with their log entries is the rollback that its makers rule out.
  covers: [tamper, delete_middle, reorder, forge, cross_replay, rollback_replay, rebuild]
package: memattest
python: "3.12"
install: [memattest==1.0.2]
adapter: adapter.py:GuardedFiles
refusals:
  # How it says that its log is gone. Its session-start hook passes this on to the agent.
  - {type: memattest.errors.MemAttestError, match: not initialized}
users: false
not_applicable:
  path_escape: the library guards files that others write, and never sees a user's name
  erase_incomplete: the library guards files that others write, so an erase is the adapter's own removal of them
  erase_residue: the library guards files that others write, so an erase is the adapter's own removal of them
  lost_write: the library guards files that others write, so the adapter keeps two writers apart
  crash: the library guards files that others write, so the saving is the adapter's own
  full_disk: the library guards files that others write, so the saving is the adapter's own
  bad_write: the library guards files that others write, so the saving is the adapter's own
  altered_record: the library guards files that others write, so the saving is the adapter's own
storage:
  kind: files
  path: "{context}/*.md"
