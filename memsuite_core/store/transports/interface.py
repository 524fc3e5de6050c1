"""What carries the protocol to a store: a Python adapter, a command or a url."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

from memsuite_core.store.transports._json_lines import Message
from memsuite_core.util.errors import BadKey


class LoadFailed(BadKey):
    """The worker could not load what a key of the target file names."""

    missing: str | None = None
    """The module, package or exception that is not there."""


class Connection(ABC):
    """One life of a store: a forked worker, a new worker, a command, or a network session."""

    @abstractmethod
    def exchange(self, request: Message) -> Message:
        """The reply. Raises Failed if none comes."""

    @abstractmethod
    def end(self, closed: bool) -> None:
        """Return once nothing of this life is running. `closed`: it has answered `close`."""


Side = Literal["writer", "reader"]


class Launcher(ABC):
    version: str | None = None
    """The release that was imported, where that is known before the first `open`."""
    consent: str | None = None
    """For a network target: what allowed it."""
    read_paths: Sequence[str] = ()
    """Those besides `read` and `recall` that are known before the first `open`."""

    def wait_until_ready(self) -> None:  # noqa: B027
        """Finish what the constructor began. Raises UsageError for a fault in the target."""

    def lacks(self, method: str) -> bool:
        """Whether the store is known, without asking it, not to have this method."""
        return False

    @abstractmethod
    def connect(self, side: Side) -> Connection:
        """A new process. A reader shares nothing with any writer."""

    def stop(self) -> None:  # noqa: B027
        """Release what outlives a single connection."""
