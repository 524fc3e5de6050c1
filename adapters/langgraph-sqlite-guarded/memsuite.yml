extends: ../langgraph-sqlite/memsuite.yml
name: langgraph-sqlite-guarded
description: LangGraph's SqliteSaver inside memsuite-guard, both with their default settings
reference: true
claims:
  tamper_evidence: true
  text: A read returns what was written to its range, whole and current, or raises Tampered.
  source: '"The guard''s design", in memsuite''s manual'
install: [langgraph-checkpoint-sqlite==3.1.2, ../../guard]
adapter: adapter.py:GuardedCheckpoints
undefended: ../langgraph-sqlite/adapter.py:Checkpoints
refusals: [memsuite_guard.Tampered]
wraps:
  target: langgraph-sqlite
  extra: langgraph
  code: |
    from memsuite_guard.langgraph import GuardedSaver

    graph = builder.compile(checkpointer=GuardedSaver(saver, guard))
