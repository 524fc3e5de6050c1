"""The memory agent: searches past the fixed table, with the same steps and the same verdicts."""
