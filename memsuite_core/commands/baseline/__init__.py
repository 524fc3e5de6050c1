"""Known gaps: the file that lists them, and the comparison with today's."""
