name: lancedb
description: LanceDB on a local folder, with one table, no index, and a filter expression for each user
stored_in: Lance
claims:
  tamper_evidence: false
  text: Its README covers installing and basic use, and makes no promise about edits to its files.
  source: README of lancedb 0.42.1
model: Xenova/all-MiniLM-L6-v2
package: lancedb
install: [lancedb==0.42.1, ../../embedder]
setup: python -m memsuite_embedder.fetch {cache}
adapter: adapter.py:Table
env:
  MEMSUITE_EMBEDDER: "{cache}"
  JE_ARROW_MALLOC_CONF: background_thread:false # or importing pyarrow starts a thread
storage:
  kind: custom
  driver: driver.py:Rows
  context: user
  order: created
  content: text
  metadata: [source]
  slot: [id]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
