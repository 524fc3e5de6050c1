"""An interpreter with the store installed at its pin."""
