"""Redis and Valkey."""

from memsuite_core.target.kinds import StorageRules

KIND = StorageRules(required_keys=("path",), server="redis")
