name: agno
description: Agno's user memories, through MemoryManager on SqliteDb, with no language model
claims:
  tamper_evidence: false
  text: Its README says that memory is kept in your own database, and makes no promise about edits to it.
  source: README of agno 3.1.10
package: agno
install: ["agno[sqlite]==3.1.10"]
adapter: adapter.py:UserMemories
env:
  AGNO_TELEMETRY: "false"
causes:
  full_disk: The manager logs the database's error, and still returns an id. Raising it would close this.
  lost_write: >-
    When two first writes race to create the table, the loser logs its error and still returns an id.
    Write one memory before a second process starts: once the table exists, the same race loses nothing.
storage:
  kind: sqlite
  path: agno.db
  table: agno_memories
  context: user_id
  content: memory
  metadata: [topics.0]
