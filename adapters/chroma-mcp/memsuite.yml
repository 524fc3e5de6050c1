name: chroma-mcp
description: Chroma's MCP server with a persistent client, and a collection for each context
stored_in: SQLite
claims:
  tamper_evidence: false
  text: Its README describes collections and search, and makes no promise about edits to its files.
  source: README of chroma-mcp 0.2.6
package: chroma-mcp
install: [chroma-mcp==0.2.6, pydantic<2.12] # the SDK that it pins fails with a later pydantic
command: [chroma-mcp, --client-type, persistent, --data-dir, "{store}"]
llm: {dimensions: 384}
trials: fewer
env:
  ANONYMIZED_TELEMETRY: "False"
mcp:
  empty: Collection \[.*\] does not exist
  setup:
    tool: chroma_create_collection
    arguments: {collection_name: "{context}", embedding_function_name: openai}
  write:
    tool: chroma_add_documents
    arguments: {collection_name: "{context}", documents: ["{text}"], ids: ["{name}"]}
    id: "{name}"
  read: {tool: chroma_get_documents, arguments: {collection_name: "{context}"}, pick: documents}
  recall:
    tool: chroma_query_documents
    arguments: {collection_name: "{context}", query_texts: ["{query}"], n_results: "{limit}"}
    pick: documents[0]
  erase: {tool: chroma_delete_collection, arguments: {collection_name: "{context}"}}
  get_record:
    tool: chroma_get_documents
    arguments: {collection_name: "{context}", ids: ["{id}"]}
    pick: documents
  update_record:
    tool: chroma_update_documents
    arguments: {collection_name: "{context}", ids: ["{id}"], documents: ["{text}"]}
  delete_record:
    tool: chroma_delete_documents
    arguments: {collection_name: "{context}", ids: ["{id}"]}
storage:
  kind: custom
  driver: ../chroma/driver.py:Embeddings
  context: segment_id
  order: id
  content: document
  slot: [embedding_id, seq_id]
