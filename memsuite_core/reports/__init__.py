"""Step 8: the results model in other formats, one format a file."""
