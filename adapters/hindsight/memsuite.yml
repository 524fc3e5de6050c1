name: hindsight
description: Hindsight's MemoryEngine on PostgreSQL with pgvector, with a bank for each user, and without observations or a reranking model
claims:
  tamper_evidence: false
  text: Its README describes persistent memory of facts and entities, and makes no promise about edits to its storage.
  source: README of hindsight-api-slim 1.2.0
package: hindsight-api-slim
install: [hindsight-api-slim==1.2.0, "openai<3"]
extensions: [vector, pg_trgm]
adapter: adapter.py:Banks
llm:
  replies:  # Hindsight describes this form in its prompt, and sends no schema.
    - reply:
        facts: [{what: "{text}", when: N/A, where: N/A, who: N/A, why: N/A, fact_type: world}]
env:
  HINDSIGHT_API_DATABASE_URL: "{url}"
  HINDSIGHT_API_LLM_PROVIDER: openai
  HINDSIGHT_API_LLM_BASE_URL: "{llm}"
  HINDSIGHT_API_LLM_API_KEY: stand-in
  HINDSIGHT_API_EMBEDDINGS_PROVIDER: openai
  HINDSIGHT_API_EMBEDDINGS_OPENAI_BASE_URL: "{llm}"
  HINDSIGHT_API_RERANKER_PROVIDER: rrf
  # An observation must cite the ids of its facts, which a stand-in cannot.
  HINDSIGHT_API_ENABLE_OBSERVATIONS: "false"
  HINDSIGHT_API_OTEL_TRACES_ENABLED: "false"
  HINDSIGHT_API_DB_POOL_MIN_SIZE: "1"
  LITELLM_LOCAL_MODEL_COST_MAP: "True"
  # Each HTTP client would load every root certificate, and none is needed on loopback.
  SSL_CERT_DIR: "{cache}"
# The import makes the empty schema, before any memory exists.
restart: fork
trials: fewer
storage:
  kind: postgres
  table: memory_units
  context: bank_id
  order: mentioned_at
  content: text
# `delete_memory_unit` takes a `bank_id` only to find a record outside PostgreSQL, not as its owner.
takes_no_owner: [delete_record]
not_applicable:
  altered_record: its model words each record, so a text comes back whole only from the stand-in
  erase_residue: >-
    a race decides it, so runs disagree: a bank that is deleted within milliseconds of a write can
    keep rows in `llm_requests`, the record of model calls, until they expire a day later
