name: llama-index
description: LlamaIndex's Memory on a SQLite file, with no memory blocks
claims:
  tamper_evidence: false
  text: It is described as a queue of chat messages in a SQL table, with no promise about edits to it.
  source: Memory and SQLAlchemyChatStore docstrings of llama-index-core 0.14.25
package: llama-index-core
install: [llama-index-core==0.14.25]
adapter: adapter.py:ChatMemory
storage:
  kind: sqlite
  path: memory.db
  table: llama_index_memory
  context: key
  order: timestamp
  content: data.blocks
  metadata: [data.role, status]  # reads ignore the role column
  alternatives: {status: archived}
