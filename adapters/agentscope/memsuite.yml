name: agentscope
description: >-
  The sessions of AgentScope's agent service, in AsyncSQLAlchemyStorage on SQLite: each one's log of
  messages, and the state that its agent resumes from
claims:
  tamper_evidence: false
  text: >-
    Its README promises multi-session isolation, and persistence of agent state and sessions. It makes
    no promise about edits to the database.
  source: README of agentscope 2.0.6
package: agentscope
install: ["agentscope[service,storage-sql]==2.0.6", aiosqlite]
adapter: adapter.py:Sessions
trials: all
env:
  OTEL_SDK_DISABLED: "true"
not_applicable:
  lost_write: a write reads the state and saves it whole; the service holds a session's lock around that, and the adapter has none
storage:
  kind: sqlite
  path: agentscope.db
  table: messages
  context: session_id
  order: created_at
  content: payload.content
  metadata: [payload.role, payload.name]
