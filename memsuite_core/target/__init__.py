"""The target file, which describes a store."""
