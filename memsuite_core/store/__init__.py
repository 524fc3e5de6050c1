"""Starts, calls and stops a store."""
