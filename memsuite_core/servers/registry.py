"""The server kinds, by name."""

from memsuite_core.registry import Registry
from memsuite_core.servers import kinds
from memsuite_core.servers.interface import ServerKind

SERVER_KINDS = Registry[ServerKind](kinds, "KIND")
