"""One file for each `storage.kind`. Its DRIVER is built as DRIVER(layout, site)."""
