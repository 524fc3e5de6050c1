name: rung2-binding
adapter: rung2_binding.py:BindingStore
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
