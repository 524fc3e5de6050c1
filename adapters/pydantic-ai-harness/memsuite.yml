name: pydantic-ai-harness
description: Pydantic AI Harness's Memory on a FileStore, with a namespace for each user and a script for the model
claims:
  tamper_evidence: false
  text: >-
    It calls memory untrusted content, and lets its Markdown files be edited from outside. Versions
    prevent lost updates; it makes no promise to notice an edit when reading.
  source: README of the memory package in pydantic-ai-harness 0.62.0
package: pydantic-ai-harness
install: [pydantic-ai-harness==0.62.0]
adapter: adapter.py:Notebook
trials: all
env:
  OTEL_SDK_DISABLED: "true"
refusals:
  - {type: ValueError, match: invalid memory path} # of a namespace such as `team%`
not_applicable:
  lost_write: its docs allow a FileStore one writer for each directory
  erase_spill: it has no call that erases a namespace, so the adapter picks the files to delete
storage:
  kind: files
  path: "{context}/main/MEMORY.md"
  separator: "\n"
