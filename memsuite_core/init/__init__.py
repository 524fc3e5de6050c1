"""Reads a checkout, and writes its target file."""
