"""From measurements to the public scorecard: masking, merging, comparing and signing."""
