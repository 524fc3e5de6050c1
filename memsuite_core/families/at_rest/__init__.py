"""Edits to a store's storage, and what the store says of them."""
