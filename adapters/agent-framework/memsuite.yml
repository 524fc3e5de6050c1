name: agent-framework
description: Microsoft Agent Framework's FileHistoryProvider, in its default JSON Lines format
claims:
  tamper_evidence: false
  text: It says that history is plain text, and that its folder must be trusted and guarded by file permissions.
  source: FileHistoryProvider docstring of agent-framework-core 1.23.0
package: agent-framework-core
install: [agent-framework-core==1.23.0]
adapter: adapter.py:History
env:
  AGENT_FRAMEWORK_USER_AGENT_DISABLED: "true"
  ENABLE_INSTRUMENTATION: "false"
storage:
  kind: jsonl
  path: "{context}.jsonl"
  content: contents
  metadata: [role]
