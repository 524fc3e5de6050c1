name: mcp-memory
description: The Model Context Protocol's knowledge graph memory server, called over stdio
claims:
  tamper_evidence: false
  text: Its README calls it a basic persistent memory, and makes no promise about edits to its file.
  source: README of @modelcontextprotocol/server-memory 2026.8.31
package: "@modelcontextprotocol/server-memory"
version: "2026.8.31"
newest_command: npm view @modelcontextprotocol/server-memory version
releases_command: npm view @modelcontextprotocol/server-memory versions --json
system_packages: [nodejs, npm]
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    @modelcontextprotocol/server-memory@{version}
command: [node, "{cache}/node_modules/.bin/mcp-server-memory"]
trials: all
users: false
env:
  MEMORY_FILE_PATH: "{store}/memory.jsonl"
# A context is an entity, and each record is one of its observations.
mcp:
  setup:
    tool: create_entities
    arguments: {entities: [{name: "{context}", entityType: person, observations: []}]}
  write:
    tool: add_observations
    arguments: {observations: [{entityName: "{context}", contents: ["{text}"]}]}
    id: "{text}"
  read:
    tool: open_nodes
    arguments: {names: ["{context}"]}
    pick: &records "entities[].{context: name, text: observations, labels: {entityType: entityType}}"
  read_search: {tool: search_nodes, arguments: {query: "{context}"}, pick: *records}
  read_graph: {tool: read_graph, pick: *records}
  erase: {tool: delete_entities, arguments: {entityNames: ["{context}"]}}
  delete_record:
    tool: delete_observations
    arguments: {deletions: [{entityName: "{context}", observations: ["{id}"]}]}
storage:
  kind: jsonl
  path: memory.jsonl
  table: observations
  context: name
