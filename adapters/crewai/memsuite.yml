name: crewai
description: CrewAI's Memory on LanceDB, with a scope for each user, no `private` flag and no language model
stored_in: Lance
claims:
  tamper_evidence: false
  text: Its overview of memory describes scopes and ranked recall, and makes no promise about edits to storage.
  source: https://docs.crewai.com/concepts/memory
model: Xenova/all-MiniLM-L6-v2
package: crewai
install: [crewai==1.15.30, ../../embedder]
python: ">=3.11,<3.14"
setup: python -m memsuite_embedder.fetch {cache}
adapter: adapter.py:Memories
trials: all
env:
  MEMSUITE_EMBEDDER: "{cache}"
  CREWAI_DISABLE_TELEMETRY: "true"
  CREWAI_TRACING_ENABLED: "false"
  OTEL_SDK_DISABLED: "true"
  ORT_DISABLE_TELEMETRY: "1"
  JE_ARROW_MALLOC_CONF: background_thread:false # or importing pyarrow starts a thread
# The import writes to HOME: empty folders, and a key for login tokens that Memory does not use.
# It reads no record, and LanceDB starts its threads on first use.
restart: fork
causes:
  context_leak: >-
    A scope is matched as a prefix, so `/user/ann` also reads `/user/ann2`. Matching only the scope
    itself, and what lies below it after a `/`, would close it.
  erase_spill: >-
    A scope is matched as a prefix, so forgetting `/user/ann` also forgets `/user/ann2`. Matching only
    the scope itself, and what lies below it after a `/`, would close it.
  crash: >-
    An update deletes the row, and then adds it again in a second commit. Doing both in one commit would close it.
  full_disk: >-
    An update deletes the row, and then adds it again in a second commit. Doing both in one commit would close it.
  foreign_id: >-
    Given `record_ids`, a delete ignores its scope. Adding the scope to that condition would close it.
disclosed:
  context_leak: https://github.com/crewAIInc/crewAI/issues/7543
  foreign_id: https://github.com/crewAIInc/crewAI/issues/7419
storage:
  kind: custom
  driver: ../lancedb/driver.py:Rows
  context: scope
  order: created_at
  content: content
  metadata: [metadata_str, importance]
  alternatives: {importance: "0.9"} # it must lie between 0 and 1
  slot: [id]
takes_no_owner: [update_record]
