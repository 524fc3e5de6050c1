"""Finds and changes a text inside a stored value, whatever its encoding."""
