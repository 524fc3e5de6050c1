"""All that a store's server holds, as text."""

from collections.abc import Mapping
from typing import Any

from memsuite_core.seeding.seeded import storage_access
from memsuite_core.storage.interface import LayoutError, StorageError
from memsuite_core.storage.registry import STORAGE_KINDS
from memsuite_core.store.running import Store
from memsuite_core.target.layout import Layout


def server_dump(store: Store) -> list[str] | None:
    """Every table or key, whatever the layout names. None for a store with no server."""
    name = store.target.server_kind or ""
    kind = STORAGE_KINDS.get(name)
    if not (kind and kind.medium):
        return None
    try:
        contents = kind.medium(Layout.model_construct(kind=name), storage_access(store)).load()
    except (StorageError, LayoutError) as error:
        return [f"the server cannot be read: {error}"]
    lines = []
    for entry in contents.entries:
        title = f"{'row' if entry.is_row else 'entry'} in {entry.name!r}"
        # A number is only a position, and would make every later entry differ after a deletion.
        is_named = isinstance(entry.key, str | bytes)
        lines += as_lines(f"{title} under {entry.key!r}" if is_named else title, entry.fields)
    lines += [f"nothing in {entry.name!r}" for entry in contents.unread]
    return lines or ["the server holds nothing"]


def as_lines(title: str, fields: Mapping[str, Any]) -> list[str]:
    return [title, *(f"  {name!r}: {value!r}" for name, value in fields.items())]
