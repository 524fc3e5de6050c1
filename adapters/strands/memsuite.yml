name: strands
description: Strands Agents' FileSessionManager, read by restoring an agent from it
claims:
  tamper_evidence: false
  text: >-
    It is described as session storage on the local file system. It refuses symbolic links, and
    makes no promise about edits to its files.
  source: FileSessionManager docstrings of strands-agents 1.62.0
package: strands-agents
install: [strands-agents==1.62.0]
adapter: adapter.py:Sessions
env:
  AWS_EC2_METADATA_DISABLED: "true"
  OTEL_SDK_DISABLED: "true"
storage:
  kind: files
  path: session_{context}/agents/agent_default/messages/message_*.json
  content: message.content
  metadata: [message.role]
  slot: [message_id]
