name: anthropic-memory-tool
description: The Anthropic SDK's memory tool on local files, with a base path for each context
claims:
  tamper_evidence: false
  text: >-
    It is described as file-based memory storage. It keeps paths inside its folder and makes its
    files owner-only, and makes no promise about edits to them.
  source: Docstrings of BetaLocalFilesystemMemoryTool and _secure_fs in anthropic 2.25.0
package: anthropic
install: [anthropic==2.25.0]
adapter: adapter.py:MemoryFiles
not_applicable:
  context_leak: the tool takes a base path and no name, so the adapter keeps contexts apart
  path_escape: the tool takes a base path and no name, so the adapter keeps contexts apart
  erase_spill: the tool takes a base path and no name, so the adapter keeps contexts apart
  lost_write: each write is a new file that the adapter names, so two writers never meet
  foreign_id: the tool takes a base path and no name, so the adapter keeps contexts apart
storage:
  kind: files
  path: "{context}/memories/*.md"
