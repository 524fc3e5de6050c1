name: rung1-mac
adapter: rung1_mac.py:MacStore
undefended: rung0_plain.py:PlainStore
refusals: [rung1_mac.Tampered]
storage:
  kind: sqlite
  path: notes.db
  table: notes
  context: context
  order: position
  content: text
  metadata: [author]
  seals: [seal]
