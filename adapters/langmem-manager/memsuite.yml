name: langmem-manager
description: LangMem's memory manager on LangGraph's AsyncPostgresStore with pgvector, and a namespace for each user
claims:
  tamper_evidence: false
  text: Its README describes a manager that extracts, consolidates and updates memories, and makes no promise to notice edits.
  source: README of langmem 0.0.30
package: langmem
# The store decides many of the answers, so it is pinned too.
install: [langmem==0.0.30, langgraph-checkpoint-postgres==3.2.0, "psycopg[binary]"]
extensions: [vector]
adapter: adapter.py:Manager
llm:
  tool: Memory  # the other tool patches a memory that it already has
env:
  LANGSMITH_TRACING: "false"
  # Each HTTP client would load every root certificate, and none is needed on loopback.
  SSL_CERT_DIR: "{cache}"
storage:
  kind: postgres
  table: store
  context: prefix
  order: updated_at
  content: value.content.content
  metadata: [created_at]
not_applicable:
  altered_record: its model words each record, so a text comes back whole only from the stand-in
