name: node-notes
command: [node, adapter.mjs]
node: ">=18"
storage:
  kind: jsonl
  path: notes.jsonl
  context: owner
  content: text
  seals: [seal]
