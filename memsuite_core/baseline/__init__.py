"""The known gaps of a store, so that a check fails only on a change."""
