name: mastra-postgres
description: Mastra's Memory on PostgresStore, as it comes, with message history and no semantic recall
claims:
  tamper_evidence: false
  text: Its docs call it production-ready storage, and make no promise about edits to the database.
  source: README and "PostgreSQL" page in @mastra/pg 1.27.1
package: "@mastra/pg"
version: "1.27.1"
newest_command: npm view @mastra/pg version
releases_command: npm view @mastra/pg versions --json
node: ">=22.13"
system_packages: [postgresql]
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    @mastra/pg@{version} @mastra/core@1.71.0 @mastra/memory@1.31.0
  - node adapter.mjs {cache} </dev/null # fills the compile cache
command: [node, adapter.mjs, "{cache}"] # it imports ../mastra/messages.mjs
trials: fewer
env:
  DATABASE_URL: "{url}"
  MASTRA_TELEMETRY_DISABLED: "1"
  NODE_COMPILE_CACHE: "{cache}/compiled"
storage:
  kind: postgres
  table: mastra_messages
  context: thread_id
  order: createdAt
  content: content.parts
  metadata: [role]
  # The last is a copy of `createdAt`, so it must stay in place with it.
  slot: [id, resourceId, createdAtZ]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
