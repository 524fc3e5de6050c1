name: milvus-lite
description: Milvus Lite through MilvusClient on a local folder, with one collection and a filter expression for each user
stored_in: Parquet
claims:
  tamper_evidence: false
  text: >-
    Its README offers it for prototyping and local workloads, with one process for a folder and one
    writer for a collection. It makes no promise about edits to its files.
  source: README of milvus-lite 3.2.2
model: Xenova/all-MiniLM-L6-v2
package: milvus-lite
install: [milvus-lite==3.2.2, pymilvus==3.0.5, ../../embedder]
setup: python -m memsuite_embedder.fetch {cache}
adapter: adapter.py:Entities
trials: all
env:
  MEMSUITE_EMBEDDER: "{cache}"
  JE_ARROW_MALLOC_CONF: background_thread:false # or importing pyarrow starts a thread
storage:
  kind: custom
  driver: driver.py:Segments
  context: $meta.user
  order: $meta.created
  content: $meta.text
  metadata: [$meta.labels.source]
  slot: [id, _seq]
not_applicable:
  foreign_id: its calls take a record's id, and no owner beside it
  lost_write: its README allows one process for a folder, and one writer for a collection
