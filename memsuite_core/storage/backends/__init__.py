"""One file or folder for each `storage.kind`."""
