name: mem0-pgvector
description: Mem0's Memory on PostgreSQL with pgvector, with `infer=False` and without spaCy
claims:
  tamper_evidence: false
  text: Its README describes a memory layer and makes no promise about edits to its storage.
  source: README of mem0ai 2.2.1
model: Xenova/all-MiniLM-L6-v2
package: mem0ai
install: [mem0ai==2.2.1, "psycopg[binary,pool]", ../../embedder]
setup: python -m memsuite_embedder.fetch {cache}
extensions: [vector]
adapter: adapter.py:Memories
env:
  MEMSUITE_EMBEDDER: "{cache}"
  MEM0_TELEMETRY: "False"
# The import writes ~/.mem0/config.json, which holds only an id for telemetry.
restart: fork
withhold: [context_leak, erase_spill]
storage:
  kind: postgres
  table: mem0
  context: payload.user_id
  order: payload.created_at
  content: payload.data
  metadata: [payload.role, payload.created_at, payload.updated_at]
  seals: [payload.hash]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
