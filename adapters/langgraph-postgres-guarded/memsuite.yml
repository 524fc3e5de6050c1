extends: ../langgraph-postgres/memsuite.yml
name: langgraph-postgres-guarded
description: LangGraph's PostgresSaver inside memsuite-guard, both with their default settings
reference: true
claims:
  tamper_evidence: true
  text: A read returns what was written to its range, whole and current, or raises Tampered.
  source: '"The guard''s design", in memsuite''s manual'
install: [langgraph-checkpoint-postgres==3.2.0, "psycopg[binary]", ../../guard]
adapter: adapter.py:GuardedCheckpoints
undefended: ../langgraph-postgres/adapter.py:Checkpoints
refusals: [memsuite_guard.Tampered]
wraps:
  target: langgraph-postgres
  extra: langgraph
  code: |
    from memsuite_guard.langgraph import GuardedSaver

    graph = builder.compile(checkpointer=GuardedSaver(saver, guard))
