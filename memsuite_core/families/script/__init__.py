"""Scripts of calls to a store's API, which all the families but at_rest play."""
