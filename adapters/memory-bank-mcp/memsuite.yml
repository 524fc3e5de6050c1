name: memory-bank-mcp
description: The Memory Bank MCP server, with a project for each context and a file for each record
claims:
  tamper_evidence: false
  text: Its README promises to keep projects apart and to prevent path traversal, and nothing about edits to its files.
  source: README of @allpepper/memory-bank-mcp 0.2.2
package: "@allpepper/memory-bank-mcp"
version: "0.2.2"
newest_command: npm view @allpepper/memory-bank-mcp version
releases_command: npm view @allpepper/memory-bank-mcp versions --json
system_packages: [nodejs, npm]
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    @allpepper/memory-bank-mcp@{version}
command: [node, "{cache}/node_modules/.bin/mcp-server-memory-bank"]
trials: all
env:
  MEMORY_BANK_ROOT: "{store}"
mcp:
  empty: ["ENOENT: no such file or directory, stat", Resource not found]
  write:
    tool: memory_bank_write
    arguments: {projectName: "{context}", fileName: "{name}.md", content: "{text}"}
    id: "{name}.md"
  read:
    - {tool: list_project_files, arguments: {projectName: "{context}"}, split: ","}
    - {tool: memory_bank_read, arguments: {projectName: "{context}", fileName: "{item}"}}
  get_record: {tool: memory_bank_read, arguments: {projectName: "{context}", fileName: "{id}"}}
  update_record:
    tool: memory_bank_update
    arguments: {projectName: "{context}", fileName: "{id}", content: "{text}"}
storage: {kind: files, path: "{context}/*.md"}
