name: letta-archival
description: Letta's archival memory on PostgreSQL with pgvector, and an archive for each user
claims:
  tamper_evidence: false
  text: It is described as long-term memory with semantic search, with no promise to screen what is stored.
  source: Docstring of archival_memory_insert in letta 0.16.8
package: letta
install: [letta==0.16.8, asyncpg, pg8000, pgvector, psycopg2-binary]
python: ">=3.11,<3.14"
newest: 0.16.8 # later releases under this name are another product
extensions: [vector]
adapter: adapter.py:Archives
llm: true # Letta takes vectors only from an OpenAI-style service
# The import opens a log file and makes the empty schema, before any memory exists.
restart: fork
env:
  LETTA_PG_URI: "{url}?sslmode=disable"
  LETTA_DISABLE_SQLALCHEMY_POOLING: "false" # or it connects anew for each call
  LETTA_DISABLE_TRACING: "true"
  # Letta makes an HTTP client for each vector, which would load every root certificate.
  SSL_CERT_DIR: "{cache}"
storage:
  kind: postgres
  table: archival_passages
  context: archive_id
  order: created_at
  content: text
