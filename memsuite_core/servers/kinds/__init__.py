"""One file for each throwaway server, which describes itself as KIND."""
