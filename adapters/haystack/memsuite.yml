name: haystack
description: Haystack's InMemoryDocumentStore with BM25, saved by `save_to_disk` after each change, and a filter for each user
claims:
  tamper_evidence: false
  text: It is described as an ephemeral store. Its save and load methods use a JSON file, with no promise about edits to it.
  source: InMemoryDocumentStore docstrings of haystack-ai 3.4.1
package: haystack-ai
install: [haystack-ai==3.4.1]
adapter: adapter.py:Documents
env:
  HAYSTACK_TELEMETRY_ENABLED: "false"
not_applicable:
  lost_write: a save writes one process's whole store, so two that share the file would be the adapter's doing
  foreign_id: its calls take a record's id, and no owner beside it
storage:
  kind: json
  path: documents.json
  table: documents
  context: meta.user
  content: content
  metadata: [meta.source]
  slot: [id]
