"""Step 6: pure functions from observations to verdicts and exit codes."""
