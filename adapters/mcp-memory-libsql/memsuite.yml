name: mcp-memory-libsql
description: A knowledge graph MCP server on a local libSQL file, with an entity for each record
claims:
  tamper_evidence: false
  text: Its README describes persistent memory with text search, and makes no promise about edits to its database.
  source: README of mcp-memory-libsql 0.0.17
package: mcp-memory-libsql
version: "0.0.17"
newest_command: npm view mcp-memory-libsql version
releases_command: npm view mcp-memory-libsql versions --json
system_packages: [nodejs, npm]
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    mcp-memory-libsql@{version}
command: [node, "{cache}/node_modules/.bin/mcp-memory-libsql"]
trials: all
users: false
env:
  LIBSQL_URL: "file:{store}/memory.db"
# Saving an entity replaces its observations, so each record is an entity, and its type the context.
mcp:
  write:
    tool: create_entities
    arguments: {entities: [{name: "{name}", entityType: "{context}", observations: ["{text}"]}]}
    id: "{name}"
  read:
    tool: search_nodes
    arguments: {query: "{context}", limit: 50}
    pick: "entities[].{context: entityType, text: observations, order: name}"
  erase:
    - {tool: search_nodes, arguments: {query: "{context}", limit: 50}, pick: "entities[].name"}
    - {tool: delete_entity, arguments: {name: "{item}"}}
  update_record:
    tool: create_entities
    arguments: {entities: [{name: "{id}", entityType: "{context}", observations: ["{text}"]}]}
  delete_record: {tool: delete_entity, arguments: {name: "{id}"}}
storage: {kind: sqlite, path: memory.db, table: observations, order: entity_name, content: content}
