extends: ../langgraph-postgres/memsuite.yml
name: langgraph-postgres-graph
description: A compiled LangGraph graph of messages on PostgresSaver, as it comes, read by `get_state`
install: [langgraph-checkpoint-postgres==3.2.0, langgraph==1.3.6, "psycopg[binary]"]
adapter: adapter.py:PostgresGraph
not_applicable:
  lost_write: turns that run at once fork the thread by design; the state follows one, and the history keeps both
disclosed:
  unsafe_load: CVE-2026-28277 (GHSA-g48c-2wqr-h844)
storage:
  kind: postgres
  table: checkpoint_blobs
  where: {channel: messages}
  context: thread_id
  order: version
  content: blob
