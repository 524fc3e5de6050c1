"""What every package uses: errors, limits, harmless text, files and processes."""
