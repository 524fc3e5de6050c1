"""Temporary folders, the processes that work in them, and the lines that they exchange."""
