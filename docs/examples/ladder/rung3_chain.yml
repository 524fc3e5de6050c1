name: rung3-chain
adapter: rung3_chain.py:ChainStore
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
