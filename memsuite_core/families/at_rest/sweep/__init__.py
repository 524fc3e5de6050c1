"""The sweep: a few general operators, applied to all that a store holds as it grows."""
