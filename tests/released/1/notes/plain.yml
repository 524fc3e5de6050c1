# Written by `memsuite init`. Check each guess: the verdicts rest on them.
name: plain
adapter: "notes_store.py:Plain"
storage:
  kind: sqlite  # guess: by the form of the stored data
  path: notes.db  # guess: each write added a record here
  table: notes  # guess: each write added a record here
  context: owner  # guess: one value for each context
  order: n  # guess: swapping two of its values reordered the read
  content: body  # guess: it holds the text; changing it changed the read
  metadata: [source, seal]  # guess: keep only the labels that reads return or filter on
