"""Memories that are planted through a store's own API."""
