"""The model of a results file."""
