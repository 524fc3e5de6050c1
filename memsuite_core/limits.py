"""Bounds on input and output, each far above real use. docs/limits.md lists them."""

MIB = 1024 * 1024

YAML_BYTES = 1 * MIB
JSON_BYTES = 64 * MIB
NESTING = 64
YAML_VALUES = 100_000
REPLY_BYTES = 8 * MIB
STORAGE_FILE_BYTES = 64 * MIB
LOG_BYTES = 256 * 1024
QUOTE_CHARACTERS = 1000
# GitHub drops a step's whole summary past 1 MiB.
SUMMARY_BYTES = 900 * 1024
