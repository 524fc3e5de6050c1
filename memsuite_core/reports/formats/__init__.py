"""One file for each format that `check` can write, which describes itself as FORMAT."""
