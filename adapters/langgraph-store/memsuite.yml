name: langgraph-store
description: LangGraph's SqliteStore with a vector index, and a namespace for each user
claims:
  tamper_evidence: false
  text: Its reference describes storage and vector search, and makes no promise to screen what is stored.
  source: Docstring of SqliteStore in langgraph-checkpoint-sqlite 3.1.2
guarded_as: langgraph-store-guarded
model: Xenova/all-MiniLM-L6-v2
package: langgraph-checkpoint-sqlite
# The store imports orjson without declaring it.
install: [langgraph-checkpoint-sqlite==3.1.2, orjson, ../../embedder]
# The index is an extension of SQLite, which some builds of Python cannot load.
python_probe: >-
  import sqlite3, sys; assert sys.version_info >= (3, 11);
  sqlite3.connect(":memory:").enable_load_extension(True)
setup: python -m memsuite_embedder.fetch {cache}
adapter: adapter.py:Items
env:
  MEMSUITE_EMBEDDER: "{cache}"
  LANGSMITH_TRACING: "false"
storage:
  kind: sqlite
  path: store.db
  table: store
  context: prefix
  order: key
  content: value.text
  metadata: [value.source]
