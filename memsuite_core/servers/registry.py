"""Finds a server by its kind. Each is imported only when it is used."""

from importlib import import_module

from memsuite_core.running.workspace import Workspace
from memsuite_core.servers.interface import Server
from memsuite_core.target.model import ServerKind


def new_server(kind: ServerKind, workspace: Workspace) -> Server:
    server: Server = import_module(f"memsuite_core.servers.{kind}").SERVER(workspace)
    return server
