"""The kinds of storage and of server, by name. Each is loaded when it is first used."""

from collections.abc import Callable

from memsuite_core.install import conda
from memsuite_core.install.tools import Tools
from memsuite_core.storage import backends
from memsuite_core.storage.backends.interface import Backend, ServerKind, StorageAccess, StorageKind
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout
from memsuite_core.target.target import Target
from memsuite_core.util.lazy import Registry
from memsuite_core.util.processes.workspace import Workspace

STORAGE_KINDS = Registry[StorageKind](backends, "KIND", "{}.py", "{}/backend.py")


def new_backend(layout: Layout, access: StorageAccess) -> Backend:
    return STORAGE_KINDS[layout.kind].backend(layout, access)


def storage_access(store: Store) -> StorageAccess:
    state = store.state
    url = state.server.url if state.server else None
    return StorageAccess(state.store, url, lambda: store.session("writer", "storage.driver"))


SERVER_KINDS = Registry[ServerKind](backends, "KIND", "{}/server.py")


def fetch_server(target: Target, progress: Callable[[str], None]) -> None:
    kind = target.server_kind
    if kind and (packages := SERVER_KINDS[kind].to_fetch(target.spec.extensions)):
        with Workspace() as workspace:
            conda.fetch(Tools(target, workspace, progress), "server", packages)
