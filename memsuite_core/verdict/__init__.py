"""Pure functions from observations to verdicts and exit codes."""
