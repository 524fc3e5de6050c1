"""Step 7: the results model, and operations on results files."""
