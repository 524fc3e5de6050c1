"""Runs the controls and the attacks, and notes what the store said."""
