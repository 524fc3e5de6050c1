name: hermes
description: Hermes Agent's built-in memory, MEMORY.md and USER.md, as the system prompt shows it
claims:
  tamper_evidence: false
  text: >-
    It screens entries for injection patterns, and will not rewrite a file that has lost its
    format. It makes no promise to notice a well-formed edit.
  source: MemoryStore docstrings of hermes-agent 0.19.0
package: hermes-agent
install: [hermes-agent==0.19.0]
python: ">=3.11,<3.14"
adapter: adapter.py:CuratedMemory
trials: all
env:
  HERMES_HOME: "{store}"
contexts: [memory, user]  # it has these two and no others
users: false # both files go into one system prompt
storage:
  kind: files
  path: memories/{context}.md
  separator: "\n§\n"
