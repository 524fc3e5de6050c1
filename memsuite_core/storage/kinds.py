"""The kinds of storage and of server, by name. Each is loaded when it is first used."""

from collections.abc import Callable

from memsuite_core.install import conda
from memsuite_core.install.tools import Tools
from memsuite_core.storage import backends
from memsuite_core.storage.interface import Driver, ServerKind, StorageAccess, StorageKind
from memsuite_core.target.layout import Layout
from memsuite_core.target.target import Target
from memsuite_core.util.processes.workspace import Workspace
from memsuite_core.util.registry import Registry

STORAGE_KINDS = Registry[StorageKind](backends, "KIND", "{}.py", "{}/backend.py")


def new_driver(layout: Layout, access: StorageAccess) -> Driver:
    return STORAGE_KINDS[layout.kind].driver(layout, access)


SERVER_KINDS = Registry[ServerKind](backends, "KIND", "{}/server.py")


def fetch_server(target: Target, progress: Callable[[str], None]) -> None:
    kind = target.server_kind
    if kind and (packages := SERVER_KINDS[kind].to_fetch(target.spec.extensions)):
        with Workspace() as workspace:
            conda.fetch(Tools(target, workspace, progress), "server", packages)
