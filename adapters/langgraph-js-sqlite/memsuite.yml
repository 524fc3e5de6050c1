name: langgraph-js-sqlite
description: LangGraph.js's SqliteSaver checkpointer, as it comes
claims:
  tamper_evidence: false
  text: Its README calls it a checkpoint saver on SQLite, and makes no promise about edits to its file.
  source: README of @langchain/langgraph-checkpoint-sqlite 1.0.4
package: "@langchain/langgraph-checkpoint-sqlite"
version: "1.0.4"
newest_command: npm view @langchain/langgraph-checkpoint-sqlite version
releases_command: npm view @langchain/langgraph-checkpoint-sqlite versions --json
node: ">=22.13"
system_packages: [g++, make]
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    @langchain/langgraph-checkpoint-sqlite@{version}
  # The addon is compiled against the headers that came with this Node, so nothing more is
  # downloaded. Not optimising it saves minutes.
  - >-
    npm_config_nodedir="$(node -p 'path.dirname(path.dirname(process.execPath))')"
    CFLAGS=-O0 CXXFLAGS=-O0 JOBS=max
    npm run build-release --prefix {cache}/node_modules/better-sqlite3
  - node adapter.mjs {cache} </dev/null # fills the compile cache
command: [node, adapter.mjs, "{cache}"] # it imports ../mastra/protocol.mjs
trials: all
env:
  LANGSMITH_TRACING: "false"
  NODE_COMPILE_CACHE: "{cache}/compiled"
storage:
  kind: sqlite
  path: checkpoints.db
  table: checkpoints
  context: thread_id
  order: checkpoint_id
  content: checkpoint
  metadata: [metadata]
