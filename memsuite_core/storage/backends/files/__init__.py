"""Plain files."""

from memsuite_core.target.kinds import StorageRules

KIND = StorageRules(title="files", required_keys=("path",), own_keys=("separator",))
