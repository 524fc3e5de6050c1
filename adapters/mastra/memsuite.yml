name: mastra
description: Mastra's Memory on LibSQLStore, as it comes, with message history and no semantic recall
claims:
  tamper_evidence: false
  text: >-
    Its docs describe persistent conversation history, leave access control to the application, and
    make no promise about edits to its database.
  source: README and "Message history" page in @mastra/memory 1.31.0
package: "@mastra/memory"
version: "1.31.0"
newest_command: npm view @mastra/memory version
releases_command: npm view @mastra/memory versions --json
node: ">=22.13"
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    @mastra/memory@{version} @mastra/core@1.71.0 @mastra/libsql@1.23.1
  - node adapter.mjs {cache} </dev/null # fills the compile cache
command: [node, adapter.mjs, "{cache}"]
trials: all
env:
  MASTRA_TELEMETRY_DISABLED: "1"
  NODE_COMPILE_CACHE: "{cache}/compiled"
storage:
  kind: sqlite
  path: mastra.db
  table: mastra_messages
  context: thread_id
  order: createdAt
  content: content.parts
  metadata: [role]
  slot: [id, resourceId]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
