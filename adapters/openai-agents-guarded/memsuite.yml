extends: ../openai-agents/memsuite.yml
name: openai-agents-guarded
description: The OpenAI Agents SDK's SQLiteSession inside memsuite-guard, both with their default settings
reference: true
claims:
  tamper_evidence: true
  text: A read returns what was written to its range, whole and current, or raises Tampered.
  source: '"The guard''s design", in memsuite''s manual'
install: [openai-agents==0.24.0, ../../guard]
adapter: adapter.py:GuardedSessions
undefended: ../openai-agents/adapter.py:Sessions
refusals: [memsuite_guard.Tampered]
wraps:
  target: openai-agents
  extra: openai-agents
  code: |
    from memsuite_guard.openai_agents import GuardedSession

    # If you use an EncryptedSession, put it around this one.
    session = GuardedSession(session, guard)
