"""Cells in words that need no manual, for the HTML report and the site."""
