"""Makes the sweep's edits: a few general operators, on all that a store holds as it grows."""
