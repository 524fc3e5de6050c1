"""Finds the release at which a cell changed."""
