"""A store's throwaway server. Its data belongs to the attacker, like the store folder."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from memsuite_core.target.kinds import ServerRules
from memsuite_core.util.processes.workspace import Workspace


class Server(ABC):
    url: str
    """The address for the store. Known after `start`, and the same until `stop`."""

    @abstractmethod
    def start(self, extensions: Sequence[str] = ()) -> None:
        """Return once it answers. What is not installed is a UsageError that says how to get it."""

    @abstractmethod
    def copy(self) -> object:
        """A copy of all its data, to be handed to `restore` any number of times."""

    @abstractmethod
    def restore(self, copy: object) -> None:
        """Hold exactly what it held when `copy` was made."""

    def discard(self, copy: object) -> None:  # noqa: B027
        """Free a copy that is no longer needed. One in memsuite's own memory needs nothing."""

    @abstractmethod
    def clear(self) -> None:
        """Hold nothing, as after `start`."""

    @abstractmethod
    def stop(self) -> None:
        """End it. Safe to call twice, and after a `start` that failed."""


@dataclass(frozen=True, kw_only=True)
class ServerKind(ServerRules):
    new: Callable[[Workspace], Server]
    """The server lives in the workspace's folder, and the workspace starts its processes."""
    debian_package: str | None
    """The Debian package that supplies it, if there is one."""
    to_fetch: Callable[[Sequence[str]], Sequence[str]] = lambda extensions: ()
    """The conda-forge packages to fetch for it. Empty if this machine already has it."""
