"""The public scorecard: measuring, merging, comparing and signing it."""
