"""Runs in the target's environment, on the standard library alone."""
