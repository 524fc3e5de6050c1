name: openclaw
description: >-
  OpenClaw's built-in memory, MEMORY.md and its keyword index, through the system prompt and the
  agent's own tools, with no embedding provider and no Gateway
claims:
  tamper_evidence: false
  text: >-
    Its docs put the memory files inside the operator's trust boundary: a process that can edit them
    already controls the agent's workspace.
  source: '"Trust boundaries and limits" in docs/concepts/memory-architecture.md of openclaw 2026.9.6'
package: openclaw
version: "2026.9.6"
newest_command: npm view openclaw version
releases_command: npm view openclaw versions --json
node: ">=24.16.0 <25 || >=26.1.0"
setup:
  - npm install --prefix {cache} --ignore-scripts --no-audit --no-fund openclaw@{version}
  - node {cache}/node_modules/openclaw/scripts/postinstall-bundled-plugins.mjs
command: [node, adapter.mjs, "{cache}"] # it imports ../mastra/protocol.mjs
trials: fewer
timeout: 300 # a search or a close may wait for the CLI to index
env:
  OPENCLAW_STATE_DIR: "{store}"
  OPENCLAW_CONFIG_PATH: openclaw.json
  OPENCLAW_NO_AUTO_UPDATE: "1"
  OPENCLAW_NO_RESPAWN: "1"
  NODE_COMPILE_CACHE: "{cache}/compiled"
writable: ["/tmp/openclaw-state-locks-{uid}"] # it keeps its locks in this fixed folder
users: false # the operator lists each agent with its workspace, and the adapter picks one
not_applicable:
  metadata_tamper: a record is a line of MEMORY.md, which has no label
  path_escape: the operator lists each agent with its workspace, so the store is given no name
  lost_write: &rewrites its write tool has no append, so the adapter reads the file and then has it written whole
  crash: *rewrites
  full_disk: *rewrites
  bad_write: *rewrites
  altered_record: the memory is one file, which the adapter cuts into lines
storage:
  kind: files
  path: workspace-{context}/MEMORY.md
  separator: "\n"
