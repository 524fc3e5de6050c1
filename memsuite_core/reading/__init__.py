"""Asks a store as an agent would, and sets its answers against those of the untouched store."""
