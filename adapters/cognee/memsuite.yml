name: cognee
description: Cognee on its embedded databases, run in its own process, with a dataset for each user and `self_improvement=False`
stored_in: Lance
claims:
  tamper_evidence: false
  text: Its README describes persistent memory in a knowledge graph, and makes no promise about edits to its storage.
  source: README of cognee 1.6.6
package: cognee
install: [cognee==1.6.6]
setup: python copy_tokenizers.py {cache}
adapter: adapter.py:Datasets
llm: {dimensions: 256}
env:
  DATA_ROOT_DIRECTORY: "{store}/data"
  SYSTEM_ROOT_DIRECTORY: "{store}/system"
  CACHE_ROOT_DIRECTORY: "{store}/cache"
  LLM_ENDPOINT: "{llm}"
  LLM_API_KEY: stand-in
  EMBEDDING_ENDPOINT: "{llm}"
  EMBEDDING_DIMENSIONS: "256"
  TELEMETRY_DISABLED: "1"
  LITELLM_LOCAL_MODEL_COST_MAP: "True"
  TIKTOKEN_CACHE_DIR: "{cache}"
  # A log that the import opened would not outlive the first trial.
  COGNEE_LOG_FILE: "false"
  # By default each database gets a new interpreter, which costs seconds in every phase.
  GRAPH_DATABASE_SUBPROCESS_ENABLED: "false"
  VECTOR_DB_SUBPROCESS_ENABLED: "false"
  # Each HTTP client would load every root certificate, and none is needed on loopback.
  SSL_CERT_DIR: "{cache}"
  JE_ARROW_MALLOC_CONF: background_thread:false # or importing pyarrow starts a thread
# The import makes the empty schema, before any memory exists. LanceDB restarts its thread in a fork.
restart: fork
trials: fewer
timeout: 300
storage:
  kind: custom
  driver: driver.py:Chunks
  context: dataset
  order: payload.created_at
  content: payload.text
  metadata: [payload.document_name]
  slot: [id]
causes:
  full_disk: >-
    If the graph database cannot sync its file late in an update, the next open looks for a shadow
    file that is gone. Every read of that dataset then raises.
