"""Searches for attacks that land beyond the fixed trials of `check`, and replays their proofs."""
