"""One file for each key by which a target file names its store."""
