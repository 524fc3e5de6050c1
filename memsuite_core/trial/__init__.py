"""Step 5: seed, edit, restart, read, and note what happened."""
