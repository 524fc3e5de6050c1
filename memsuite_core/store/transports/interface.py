"""What carries the protocol to a store: a Python adapter, a command or a url."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from memsuite_core.install.model import Environment
from memsuite_core.store.interception.interceptor import Interceptor
from memsuite_core.store.session import Connection
from memsuite_core.store.state import StoreState
from memsuite_core.target.target import Target
from memsuite_core.util.errors import BadKey
from memsuite_core.util.processes.log import Log
from memsuite_core.util.processes.workspace import Workspace


class LoadFailed(BadKey):
    """The worker could not load what a key of the target file names."""

    missing: str | None = None
    """The module, package or exception that is not there."""


Side = Literal["writer", "reader"]
_SECONDS_TO_COMPILE = 180


@dataclass(frozen=True)
class Launch:
    """All that a transport is given to start a store's processes with."""

    target: Target
    environment: Environment
    workspace: Workspace
    state: StoreState
    log: Log
    placeholders: Mapping[str, str]
    variables: Mapping[str, str]
    writable: Sequence[Path] | None
    """None where the system cannot confine a process."""
    consent_file: Path | None
    progress: Callable[[str], None]

    @property
    def seconds_to_compile(self) -> float:
        """Added to the time-out of the first start, which compiles what was just installed."""
        return _SECONDS_TO_COMPILE if self.environment.is_new else 0


class Transport(ABC):
    is_service: ClassVar[bool] = False
    """The store cannot be emptied or copied, and it may hold real users' memories."""
    lists_methods: ClassVar[bool] = False
    """Its methods and read paths are known before the first `open`."""
    notice: ClassVar[str | None] = None
    """What a check tells its user at the start."""

    needs_tame_names = False
    """A path, a quote or a wildcard in a name could reach the user's own files."""
    version: str | None = None
    """The release that was imported, where that is known before the first `open`."""
    consent: str | None = None
    """For a service: what allowed it."""
    read_paths: Sequence[str] = ()
    """Those besides `read` and `recall` that are known before the first `open`."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._target = launch.target

    def wait_until_ready(self) -> None:  # noqa: B027
        """Finishes the start. Raises UsageError for a fault in the target."""

    def lacks(self, method: str) -> bool:
        """Whether the store is known, without asking it, not to have this method."""
        return False

    @abstractmethod
    def connect(self, side: Side, interceptor: Interceptor | None = None) -> Connection:
        """Starts a phase. An `interceptor` gets its system calls, unless it is a service."""

    @property
    def shares_an_import(self) -> bool:
        """Readers and writers are forks of one interpreter, and share what its import made."""
        return False

    def import_again(self) -> None:  # noqa: B027
        """Starts an interpreter for the readers alone."""

    def stop(self) -> None:  # noqa: B027
        """Releases what outlives a single phase."""
