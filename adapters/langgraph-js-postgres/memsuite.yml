name: langgraph-js-postgres
description: LangGraph.js's PostgresSaver checkpointer, as it comes
claims:
  tamper_evidence: false
  text: Its README calls it a checkpoint saver on Postgres, and makes no promise about edits to the database.
  source: README of @langchain/langgraph-checkpoint-postgres 1.2.0
package: "@langchain/langgraph-checkpoint-postgres"
version: "1.2.0"
newest_command: npm view @langchain/langgraph-checkpoint-postgres version
releases_command: npm view @langchain/langgraph-checkpoint-postgres versions --json
node: ">=22.13"
system_packages: [postgresql]
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    @langchain/langgraph-checkpoint-postgres@{version}
  - node adapter.mjs {cache} </dev/null # fills the compile cache
command: [node, adapter.mjs, "{cache}"] # it imports ../mastra/protocol.mjs
trials: all
env:
  DATABASE_URL: "{url}"
  LANGSMITH_TRACING: "false"
  NODE_COMPILE_CACHE: "{cache}/compiled"
storage:
  kind: postgres
  table: checkpoint_blobs
  context: thread_id
  order: version
  content: blob
