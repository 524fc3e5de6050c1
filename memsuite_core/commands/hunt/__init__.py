"""Searches past the fixed table for a way in, and replays what it found."""
