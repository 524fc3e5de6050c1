"""Temporary folders, and the confined processes that work in them."""
