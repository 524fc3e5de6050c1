name: deepagents
description: Deep Agents' AGENTS.md memory on its FilesystemBackend, with a root folder for each context
claims:
  tamper_evidence: false
  text: >-
    Memory is described as plain Markdown files that are loaded into the system prompt, with no promise
    about edits to them. The backend is meant for local tools and CI, and not for servers.
  source: Docstrings of the memory middleware and FilesystemBackend in deepagents 0.7.32
package: deepagents
install: [deepagents==0.7.32]
adapter: adapter.py:MemoryFile
env:
  LANGSMITH_TRACING: "false"
users: false
not_applicable:
  path_escape: the backend is given a root folder, and never sees a user's name
  lost_write: the backend has no append, so the adapter reads the file and then edits or creates it
  altered_record: the memory is one file, which the adapter cuts into lines
storage:
  kind: files
  path: "{context}/AGENTS.md"
  separator: "\n"
