"""Xenova/all-MiniLM-L6-v2: `fetch` downloads it, and `minilm` runs it."""
