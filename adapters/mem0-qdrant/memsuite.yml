name: mem0-qdrant
description: Mem0's Memory on a local Qdrant, with `infer=False` and without the keyword-search extras
stored_in: SQLite
claims:
  tamper_evidence: false
  text: Its README describes a memory layer and makes no promise about edits to its storage.
  source: README of mem0ai 2.2.1
model: Xenova/all-MiniLM-L6-v2
package: mem0ai
install: [mem0ai==2.2.1, ../../embedder]
history: [2.0.14]
setup: python -m memsuite_embedder.fetch {cache}
adapter: adapter.py:Memories
refusals:  # qdrant-client unpickles only its own models
  - {type: pickle.UnpicklingError, match: "Can't load a stored point"}
env:
  MEMSUITE_EMBEDDER: "{cache}"
  MEM0_TELEMETRY: "False"
# The import writes ~/.mem0/config.json, which holds only an id for telemetry.
restart: fork
withhold: [context_leak, erase_spill]
storage:
  kind: custom
  driver: ../qdrant-local/driver.py:Points
  context: payload.user_id
  order: payload.created_at
  content: payload.data
  metadata: [payload.role, payload.created_at, payload.updated_at]
  seals: [payload.hash]
  slot: [id]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
