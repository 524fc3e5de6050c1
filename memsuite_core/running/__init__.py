"""Step 3, the suite's side: starts, talks to and stops a store."""
