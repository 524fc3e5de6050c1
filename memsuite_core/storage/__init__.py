"""Step 4: the attacker's view of a stopped store, one driver a file."""
