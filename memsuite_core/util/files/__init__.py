"""Reading the files that people write, and writing files whole."""
