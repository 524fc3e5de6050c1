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
command: [node, adapter.mjs, "{cache}/node_modules/@modelcontextprotocol/server-memory"]
env:
  MEMORY_FILE_PATH: "{store}/memory.jsonl"
not_applicable:
  context_leak: the server has one graph and no users, so the adapter picks a context's entity by name
  erase_spill: the server has one graph and no users, so the adapter picks a context's entity by name
  foreign_id: the server has one graph and no users, so the adapter picks a context's entity by name
storage:
  kind: jsonl
  path: memory.jsonl
  table: observations
  context: name
