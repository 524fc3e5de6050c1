"""Finds the release of a store at which a cell changed."""
