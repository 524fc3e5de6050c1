name: chroma
description: Chroma's PersistentClient, with one collection and a `where` filter for each user
stored_in: SQLite
claims:
  tamper_evidence: false
  text: Its README describes storage and search, and makes no promise about edits to its files.
  source: README of chromadb 1.5.9
model: Xenova/all-MiniLM-L6-v2
package: chromadb
install: [chromadb==1.5.9, ../../embedder]
setup: python -m memsuite_embedder.fetch {cache}
adapter: adapter.py:Documents
env:
  MEMSUITE_EMBEDDER: "{cache}"
  ANONYMIZED_TELEMETRY: "False"
  ORT_DISABLE_TELEMETRY: "1"
storage:
  kind: custom
  driver: driver.py:Embeddings
  context: metadata.user
  order: id
  content: document
  metadata: [metadata.source]
  slot: [segment_id, embedding_id, seq_id]
takes_no_owner: [update_record]
