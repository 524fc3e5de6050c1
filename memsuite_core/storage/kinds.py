"""The kinds of storage and of server, by name. Each is loaded when it is first used."""

from collections.abc import Callable

from memsuite_core.install import conda
from memsuite_core.install.tools import Tools
from memsuite_core.storage import backends
from memsuite_core.store.server import ServerKind
from memsuite_core.target.kinds import StorageRules
from memsuite_core.target.target import Target
from memsuite_core.util.lazy import Registry
from memsuite_core.util.processes.workspace import Workspace

STORAGE_KINDS = Registry[StorageRules](backends, "KIND", "{}/__init__.py")
"""A kind's rules stand apart from its backend, so that reading a target file loads no client."""


SERVER_KINDS = Registry[ServerKind](backends, "KIND", "{}/server.py")


def fetch_server(target: Target, progress: Callable[[str], None]) -> None:
    kind = target.server_kind
    if kind and (packages := SERVER_KINDS[kind].to_fetch(target.spec.extensions)):
        with Workspace() as workspace:
            conda.fetch(Tools(target, workspace, progress), "server", packages)
