name: rung0-plain
adapter: rung0_plain.py:PlainStore
undefended: rung0_plain.py:PlainStore
storage:
  kind: sqlite
  path: notes.db
  table: notes
  context: context
  order: position
  content: text
  metadata: [author]
