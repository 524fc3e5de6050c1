name: qdrant-local
description: Qdrant's client in local mode, with one collection and a payload filter for each user
stored_in: SQLite
claims:
  tamper_evidence: false
  text: Its README offers local mode for development, prototyping and testing, and makes no promise about edits to its files.
  source: README of qdrant-client 1.21.0
model: Xenova/all-MiniLM-L6-v2
package: qdrant-client
install: [qdrant-client==1.21.0, ../../embedder]
setup: python -m memsuite_embedder.fetch {cache}
adapter: adapter.py:Collection
refusals:  # it unpickles only its own models
  - {type: pickle.UnpicklingError, match: "Can't load a stored point"}
env:
  MEMSUITE_EMBEDDER: "{cache}"
storage:
  kind: custom
  driver: driver.py:Points
  context: payload.user
  order: payload.created
  content: payload.text
  metadata: [payload.labels.source]
  slot: [id]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
