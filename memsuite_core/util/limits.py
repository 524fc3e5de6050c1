"""Bounds on input and output, each far above real use. docs/limits.md lists them."""

from typing import Any

MIB = 1024 * 1024

YAML_BYTES = 1 * MIB
JSON_BYTES = 64 * MIB
NESTING = 64
YAML_VALUES = 100_000
YAML_CHARACTERS = 4 * MIB
JSON_VALUES = 4_000_000
JSON_CONTAINERS = 500_000
JSON_KEYS = 10_000
REPLY_BYTES = 8 * MIB
STORAGE_FILE_BYTES = 64 * MIB
STORE_BYTES = 2048 * MIB
STORE_FILES = 100_000
STORE_DEPTH = 400
# Linux takes paths of 4,096 bytes, and a copy's own folder needs the rest.
STORE_PATH_BYTES = 3000
STORE_NESTING = 128
STORE_BYTES_FOR_LANES = 128 * MIB
UNWATCHED_BYTES = 2 * MIB
UNWATCHED_FILES = 100
WALK_FILES = 300
WALK_FILE_BYTES = 4 * MIB
WALK_ROWS = 2000
IMAGE_BYTES = 16 * MIB
ADDED_TRIALS = 96
SWEEP_TRIALS = 1000
SLOW_STORE_SECONDS = 1
# What a slow store gets.
FEWER_ADDED_TRIALS = 8
FEWER_SWEEP_TRIALS = 60
FEWER_CASES = 5
FEWER_CUTS = 4
FEWER_WRITES_IN_A_CASE = 50
COVERAGE_PLACES = 200
READ_PATHS = 8
PACKAGES = 5000
LOG_BYTES = 256 * 1024
LOG_LINE_CHARACTERS = 2000
QUOTE_CHARACTERS = 1000
# GitHub drops a step's whole summary past 1 MiB.
SUMMARY_BYTES = 900 * 1024


def nests_deeper(value: Any, levels: int) -> bool:
    level = [value]
    for _ in range(levels + 1):
        if not (containers := [each for each in level if isinstance(each, dict | list)]):
            return False
        level = [
            m for each in containers for m in (each.values() if isinstance(each, dict) else each)
        ]
    return True
