"""Works out a store's layout, for `storage: auto` and for `init`."""
