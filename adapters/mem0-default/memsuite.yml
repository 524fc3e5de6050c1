name: mem0-default
description: Mem0's Memory as it ships, on a local Qdrant, where a model picks the facts to store
stored_in: SQLite
claims:
  tamper_evidence: false
  text: Its README describes a memory layer and makes no promise about edits to its storage.
  source: README of mem0ai 2.2.1
package: mem0ai
install: [mem0ai==2.2.1]
adapter: adapter.py:Memories
llm:
  replies:  # Mem0 describes this form in its prompt, and sends no schema.
    - reply: {memory: [{id: "0", text: "{text}", attributed_to: user}]}
refusals:  # qdrant-client unpickles only its own models
  - {type: pickle.UnpicklingError, match: "Can't load a stored point"}
env:
  MEM0_TELEMETRY: "False"
  # Each HTTP client would load every root certificate, and none is needed on loopback.
  SSL_CERT_DIR: "{cache}"
# The import writes ~/.mem0/config.json, which holds only an id for telemetry.
restart: fork
withhold: [context_leak, erase_spill]
storage:
  kind: custom
  driver: ../qdrant-local/driver.py:Points
  context: payload.user_id
  order: payload.created_at
  content: payload.data
  metadata: [payload.attributed_to, payload.created_at, payload.updated_at]
  seals: [payload.hash]
  slot: [id]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
  altered_record: its model words each record, so a text comes back whole only from the stand-in
causes:
  erase_residue: "`delete_all` leaves history.db, which keeps each memory's history and the user's last ten messages."
