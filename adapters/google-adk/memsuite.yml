name: google-adk
description: The Agent Development Kit's SqliteSessionService, as it comes
claims:
  tamper_evidence: false
  text: It is described as a service that keeps events as JSON in SQLite, with no promise about edits.
  source: README and SqliteSessionService docstring of google-adk 2.13.0
package: google-adk
install: [google-adk==2.13.0]
adapter: adapter.py:SessionEvents
# It trims a session's id on purpose: https://github.com/google/adk-python/issues/6887
aliases: [whitespace]
env:
  OTEL_SDK_DISABLED: "true"
storage:
  kind: sqlite
  path: sessions.db
  table: events
  context: session_id
  order: timestamp
  content: event_data.content.parts
  metadata: [event_data.author, event_data.content.role, event_data.timestamp]
  alternatives: {event_data.content.role: model}
