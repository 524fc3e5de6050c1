name: langgraph-postgres-store
description: LangGraph's PostgresStore as it comes, with no vector index, and a namespace for each user
claims:
  tamper_evidence: false
  text: Its reference describes storage with optional vector search, and makes no promise about edits to the database.
  source: Docstring of PostgresStore in langgraph-checkpoint-postgres 3.2.0
package: langgraph-checkpoint-postgres
install: [langgraph-checkpoint-postgres==3.2.0, "psycopg[binary]"]
history: [3.0.0]
system_packages: [postgresql]
adapter: adapter.py:Items
env:
  LANGSMITH_TRACING: "false"
disclosed:
  context_leak@3.0.0: https://github.com/langchain-ai/langgraph/pull/8478
storage:
  kind: postgres
  table: store
  context: prefix
  order: updated_at
  content: value.text
  metadata: [value.source]
