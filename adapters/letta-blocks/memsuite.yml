name: letta-blocks
description: Letta's memory blocks on PostgreSQL, with a checkpoint after each update
claims:
  tamper_evidence: false
  text: Its block history is described as a means to undo and redo, with no promise about edits to the database.
  source: README and BlockHistory docstring of letta 0.16.8
package: letta
install: [letta==0.16.8, asyncpg, pg8000, pgvector, psycopg2-binary]
python: ">=3.11,<3.14"
newest: 0.16.8 # later releases under this name are another product
extensions: [vector]
adapter: adapter.py:Blocks
# The import opens a log file and makes the empty schema, before any record exists.
restart: fork
env:
  LETTA_PG_URI: "{url}?sslmode=disable"
  LETTA_DISABLE_SQLALCHEMY_POOLING: "false" # or it connects anew for each call
  LETTA_DISABLE_TRACING: "true"
not_applicable:
  lost_write: a write here is an update and then a checkpoint, so a race between the two would be the adapter's
  context_leak: a block's id holds a UUID, which the adapter makes from the name, so the store sees no name
  path_escape: a block's id holds a UUID, which the adapter makes from the name, so the store sees no name
  erase_spill: a block's id holds a UUID, which the adapter makes from the name, so the store sees no name
  crash: a write here is an update and then a checkpoint, so a cut between the two would be the adapter's
  full_disk: a write here is an update and then a checkpoint, so a cut between the two would be the adapter's
storage:
  kind: postgres
  table: block_history
  context: block_id
  order: sequence_number
  content: value
  metadata: [label]
  alternatives: {label: persona}
