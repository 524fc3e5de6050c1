"""The scorecard as Markdown: its page, and the README's tables."""
