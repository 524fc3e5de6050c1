"""Step 1: the target file, which describes a store."""
