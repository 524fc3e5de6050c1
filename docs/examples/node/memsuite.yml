name: node-notes
command: [node, adapter.mjs]
system_packages: [nodejs]
storage:
  kind: jsonl
  path: notes.jsonl
  context: owner
  content: text
  seals: [seal]
