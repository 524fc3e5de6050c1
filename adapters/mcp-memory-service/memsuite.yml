name: mcp-memory-service
description: MCP Memory Service on its default sqlite-vec backend, with a store partition for each context
claims:
  tamper_evidence: false
  text: Its README describes a self-hosted memory layer, and makes no promise about edits to its database.
  source: README of mcp-memory-service 12.4.0
package: mcp-memory-service
install: [mcp-memory-service==12.4.0]
python_probe: >-
  import sqlite3, sys; assert sys.version_info >= (3, 11);
  sqlite3.connect(":memory:").enable_load_extension(True)
command: [memory, server]
llm: {dimensions: 384}
trials: fewer
users: false # a partition holds one kind of memory, and any caller may search them all
env:
  MCP_MEMORY_BASE_DIR: "{store}"
  MCP_EXTERNAL_EMBEDDING_URL: "{llm}/embeddings"
  MCP_EXTERNAL_EMBEDDING_MODEL: stand-in
mcp:
  errors: ^Error
  empty: Memory with hash \w+ not found
  write:
    tool: memory_store
    arguments: {store: "{context}", content: "{text}"}
    match: 'hash: (\w+)'
  read:
    tool: memory_list
    arguments: {store: "{context}", page: "{page}", page_size: 100}
    pick: "memories[].{text: content, labels: {type: memory_type}, order: created_at}"
  recall:
    tool: memory_search
    arguments: {store: "{context}", query: "{query}", limit: "{limit}"}
    match: '(?ms)^\d+\. (.*?)\n   Hash: '
  # The tool needs a filter besides the partition, and this one matches every record.
  erase: {tool: memory_delete, arguments: {store: "{context}", before: "2999-01-01"}}
  delete_record: {tool: memory_delete, arguments: {store: "{context}", content_hash: "{id}"}}
storage:
  kind: sqlite
  path: sqlite_vec.db
  table: memories
  context: store
  order: created_at
  content: content
  metadata: [memory_type]
  seals: [content_hash]
causes:
  erase_residue: A delete only sets `deleted_at`, and leaves the text in the row.
