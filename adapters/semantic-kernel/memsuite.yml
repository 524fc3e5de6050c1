name: semantic-kernel
description: Semantic Kernel's ChatHistory, stored to and loaded from a JSON file for each conversation
claims:
  tamper_evidence: false
  text: It is described as a history that is serialised to a file and loaded from it, with no promise about edits to that file.
  source: ChatHistory docstrings of semantic-kernel 1.45.0
package: semantic-kernel
install: [semantic-kernel==1.45.0]
adapter: adapter.py:Histories
env:
  AZURE_TELEMETRY_DISABLED: "true"
users: false
not_applicable:
  path_escape: the store is given a file's path, and never sees a user's name
  lost_write: the store saves a whole history, so a write is the adapter's own load, add and save
storage:
  kind: json
  path: "{context}.json"
  table: messages
  content: items
  metadata: [role]
