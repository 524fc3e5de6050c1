"""Plays isolation trials through a store's API, and cuts a fault down to its evidence."""
