"""The storage kinds, by name."""

from memsuite_core.registry import Registry
from memsuite_core.storage import drivers
from memsuite_core.storage.interface import Driver, StorageAccess, StorageKind
from memsuite_core.target.layout import Layout

STORAGE_KINDS = Registry[StorageKind](drivers, "KIND")


def new_driver(layout: Layout, access: StorageAccess) -> Driver:
    return STORAGE_KINDS[layout.kind].driver(layout, access)
