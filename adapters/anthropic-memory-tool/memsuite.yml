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
users: false
not_applicable:
  path_escape: the tool is given a base path, and never sees a user's name
  lost_write: each write is a new file that the adapter names, so two writers never meet
storage:
  kind: files
  path: "{context}/memories/*.md"
