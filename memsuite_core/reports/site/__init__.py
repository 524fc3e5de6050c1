"""The static site: pages, badges and diagrams."""
