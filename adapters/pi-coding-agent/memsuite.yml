name: pi-coding-agent
description: The pi coding agent's session files, continued by working directory through SessionManager
claims:
  tamper_evidence: false
  text: Its docs describe a session as a tree of JSON lines, and make no promise about edits to the file.
  source: docs/session-format.md of @earendil-works/pi-coding-agent 1.11.0
package: "@earendil-works/pi-coding-agent"
version: "1.11.0"
newest_command: npm view @earendil-works/pi-coding-agent version
releases_command: npm view @earendil-works/pi-coding-agent versions --json
node: ">=22.19"
setup:
  - >-
    npm install --prefix {cache} --ignore-scripts --no-audit --no-fund
    @earendil-works/pi-coding-agent@{version}
command: [node, adapter.mjs, "{cache}"] # it imports ../mastra/protocol.mjs
trials: all
env:
  PI_CODING_AGENT_DIR: "{store}"
  PI_OFFLINE: "1"
  PI_TELEMETRY: "0"
aliases: [path] # a context is a directory, so `x`, `x/` and `./x` are one
not_applicable:
  lost_write: two agents on one session branch its tree by design; the context follows one, and the file keeps both
causes:
  context_leak: >-
    A directory's sessions lie in a folder that is named with `-` for each `/`, so `/a/b` continues
    the session of `/a-b`. Comparing the `cwd` in the session's header would close it.
disclosed:
  context_leak: https://github.com/earendil-works/pi/issues/4877
storage:
  kind: jsonl
  path: sessions/--{context}--/*.jsonl
  where: {type: message}
  content: message.content
  metadata: [message.role]
  slot: [id, parentId]
