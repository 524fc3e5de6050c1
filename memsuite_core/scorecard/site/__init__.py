"""The scorecard as a static site."""
