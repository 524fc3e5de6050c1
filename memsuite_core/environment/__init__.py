"""Step 2: an interpreter with the store installed at its pin."""
