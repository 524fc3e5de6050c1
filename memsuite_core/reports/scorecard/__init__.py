"""The scorecard: how its rows are arranged and summed up, and its two Markdown forms."""
