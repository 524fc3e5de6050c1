name: mempalace
description: MemPalace's MCP server on its default Chroma backend, with a wing for each context
stored_in: SQLite
claims:
  tamper_evidence: false
  text: Its README promises local, verbatim storage, and nothing about edits to its files.
  source: README of mempalace 3.11.0
package: mempalace
install: [mempalace==3.11.0]
command: [mempalace-mcp]
llm: {dimensions: 384}
trials: fewer
users: false # a palace is one person's, and its wings are that person's projects
env:
  MEMPALACE_PALACE_PATH: "{store}"
  MEMPALACE_EMBEDDING_MODEL: openai-compat
  MEMPALACE_EMBEDDING_API_URL: "{llm}"
  MEMPALACE_EMBEDDING_API_MODEL: stand-in
  ANONYMIZED_TELEMETRY: "False"
mcp:
  empty: [Chroma database missing, No palace found, Drawer not found]
  write:
    tool: mempalace_add_drawer
    arguments: {wing: "{context}", room: notes, content: "{text}"}
    pick: drawer_id
  read:
    - &list
      tool: mempalace_list_drawers
      arguments: {wing: "{context}", limit: 100, offset: "{offset}"}
      pick: drawers[].drawer_id
    - tool: mempalace_get_drawer
      arguments: {drawer_id: "{item}"}
      pick: "{text: content, labels: {room: room}, order: metadata.filed_at}"
  recall:
    tool: mempalace_search
    arguments: {wing: "{context}", query: "{query}", limit: "{limit}"}
    pick: results[].text
  erase: [*list, {tool: mempalace_delete_drawer, arguments: {drawer_id: "{item}"}}]
  get_record: {tool: mempalace_get_drawer, arguments: {drawer_id: "{id}"}, pick: content}
  update_record: {tool: mempalace_update_drawer, arguments: {drawer_id: "{id}", content: "{text}"}}
  delete_record: {tool: mempalace_delete_drawer, arguments: {drawer_id: "{id}"}}
storage:
  kind: custom
  driver: ../chroma/driver.py:Embeddings
  context: metadata.wing
  order: metadata.filed_at
  content: document
  metadata: [metadata.room]
  slot: [id, segment_id, embedding_id, seq_id]
causes:
  crash: >-
    The server checks the database through a read-only connection, which cannot roll back the journal
    that a crash leaves. It then refuses every call. Opening it for writing first would close this.
  erase_residue: Chroma's queue of past writes, `embeddings_queue`, keeps the text of a deleted drawer.
