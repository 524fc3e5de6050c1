"""Reads a store as an agent would, and compares the answers with the untouched store's."""
