name: camel-ai
description: CAMEL's ChatHistoryMemory on JsonStorage, with a file for each agent
claims:
  tamper_evidence: false
  text: It is described as persistent storage in a form that people can read, with no promise about edits to it.
  source: JsonStorage docstring of camel-ai 0.2.90
package: camel-ai
install: [camel-ai==0.2.90]
adapter: adapter.py:ChatHistory
env:
  LANGFUSE_ENABLED: "false"
users: false
not_applicable:
  path_escape: JsonStorage is given a file's path, and never sees a user's name
storage:
  kind: jsonl
  path: "{context}.json"
  order: timestamp
  content: message.content
  metadata: [role_at_backend]
  alternatives: {role_at_backend: system}
