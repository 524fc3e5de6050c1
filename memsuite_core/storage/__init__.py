"""The attacker's view of a store's data."""
