"""The results model in other forms."""
