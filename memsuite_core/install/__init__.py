"""Builds and installs a store in a shared cache, and records what was installed."""
