"""Step 3, the store's side: runs in the target's environment, on the standard library alone."""
