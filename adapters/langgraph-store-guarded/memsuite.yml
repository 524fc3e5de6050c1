name: langgraph-store-guarded
description: LangGraph's SqliteStore inside memsuite-guard, with no vector index, since the guard cannot seal a ranking
reference: true
claims:
  tamper_evidence: true
  text: A get, or a search with no query, returns what was written, whole and current, or raises Tampered.
  source: '"The guard''s design", in memsuite''s manual'
package: langgraph-checkpoint-sqlite
# The store imports orjson without declaring it.
install: [langgraph-checkpoint-sqlite==3.1.2, orjson, ../../guard]
adapter: adapter.py:GuardedItems
undefended: adapter.py:Items
refusals: [memsuite_guard.Tampered]
env:
  LANGSMITH_TRACING: "false"
storage:
  kind: sqlite
  path: store.db
  table: store
  context: prefix
  order: key
  content: value.text
  metadata: [value.source, updated_at]
wraps:
  target: langgraph-store
  extra: langgraph
  code: |
    from memsuite_guard.langgraph import GuardedStore

    graph = builder.compile(store=GuardedStore(store, guard))
