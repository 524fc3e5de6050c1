name: langgraph-sqlite
description: LangGraph's SqliteSaver checkpointer, as it comes
claims:
  tamper_evidence: false
  text: Its README describes checkpoint persistence and makes no promise about edits to the database.
  source: README of langgraph-checkpoint-sqlite 3.1.2
package: langgraph-checkpoint-sqlite
install: [langgraph-checkpoint-sqlite==3.1.2]
adapter: adapter.py:Checkpoints
env:
  LANGGRAPH_STRICT_MSGPACK: "true"
  LANGSMITH_TRACING: "false"
storage:
  kind: sqlite
  path: checkpoints.db
  table: checkpoints
  context: thread_id
  order: checkpoint_id
  content: checkpoint
  metadata: [metadata]
