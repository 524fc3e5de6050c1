name: basic-memory
description: Basic Memory's MCP server, with a project for each context and a Markdown note for each record
stored_in: Markdown and SQLite
claims:
  tamper_evidence: false
  text: Its README says that people and the AI write to the same files, so it takes edits by design.
  source: README of basic-memory 0.24.1
package: basic-memory
install: [basic-memory==0.24.1]
python_probe: >-
  import sqlite3, sys; assert sys.version_info >= (3, 12);
  sqlite3.connect(":memory:").enable_load_extension(True)
command: [basic-memory, mcp]
llm: true
trials: fewer
timeout: 120
users: false # all projects are one person's, and a note may link to another project's
env:
  BASIC_MEMORY_CONFIG_DIR: "{store}/config"
  BASIC_MEMORY_HOME: "{store}/projects/main"
  BASIC_MEMORY_PROJECT_ROOT: "{store}/projects" # the server then names each project's folder
  BASIC_MEMORY_SEMANTIC_EMBEDDING_PROVIDER: openai
  BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL: text-embedding-3-small
  BASIC_MEMORY_AUTO_UPDATE: "false"
  BASIC_MEMORY_NO_PROMOS: "1" # its switch for analytics
  LOGFIRE_INSPECT_ARGUMENTS: "false" # or its tracing parses source files at each start
  FASTMCP_CHECK_FOR_UPDATES: "off"
mcp:
  empty: [Project not found, "Project '.*' not found", NOTE_NOT_FOUND]
  errors: '^# \w+ Failed'
  setup:
    tool: create_memory_project
    arguments: {project_name: "{context}", project_path: "{store}/projects"}
  write:
    tool: write_note
    arguments:
      {project: "{context}", directory: notes, title: "{name}", content: "{text}", output_format: json}
    pick: permalink
  read:
    - tool: search_notes
      arguments:
        {project: "{context}", note_types: [note], page: "{page}", page_size: 100, output_format: json}
      pick: results[].permalink
    - tool: read_note
      arguments: {project: "{context}", identifier: "{item}", output_format: json}
      pick: "content && {text: content, order: title}"
  recall:
    tool: search_notes
    arguments: {project: "{context}", query: "{query}", page_size: "{limit}", output_format: json}
    pick: results[].content
  erase: {tool: delete_project, arguments: {project_name: "{context}", delete_notes: true}}
  get_record: &get
    tool: read_note
    arguments: {project: "{context}", identifier: "{id}", output_format: json}
    pick: content
  update_record:
    - *get
    - tool: edit_note
      arguments:
        project: "{context}"
        identifier: "{id}"
        operation: find_replace
        find_text: "{previous}"
        content: "{text}"
        output_format: json
  delete_record:
    tool: delete_note
    arguments: {project: "{context}", identifier: "{id}", output_format: json}
# Reads take a note from the database. An edited file gets there later, by a sync in the background.
storage:
  kind: sqlite
  path: config/memory.db
  table: note_content
  context: project_id
  order: entity_id
  content: markdown_content
  slot: [entity_id, external_id, file_path]
causes:
  erase_residue: >-
    A note is indexed in the background. If its project is deleted just after the write, the index
    keeps the text. After a pause of five seconds, nothing was left.
