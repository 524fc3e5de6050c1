"""SQLite files."""

from memsuite_core.target.kinds import StorageRules

KIND = StorageRules(
    title="SQLite",
    required_keys=("path", "table", "content"),
    names_for_storage_order=("rowid", "_rowid_"),
)
