"""What a store keeps on disk or on its server: reading it, and saving edits to it."""
