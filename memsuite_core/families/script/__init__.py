"""Scripts of calls to a store's API, which every family but the at-rest edits plays."""
