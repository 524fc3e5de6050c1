"""One file for each `storage.kind`, which describes itself as KIND."""
