# Written by `memsuite init`. Check each guess: the verdicts rest on them.
name: chained
adapter: "notes_store.py:Chained"
# guess: raised after an edit. Keep only what means "this was changed": a crash does not
refusals: [notes_store.Tampered]
storage:
  kind: sqlite  # guess: by the form of the stored data
  path: notes.db  # guess: each write added a record here
  table: notes  # guess: each write added a record here
  context: owner  # guess: one value for each context
  order: n  # guess: it rises with each write; is it what reads sort by?
  content: body  # guess: it holds the text; changing it changed the read
  metadata: [source]  # guess: keep only the labels that reads return or filter on
  seals: [seal]  # guess: they look like MACs, hashes or signatures
