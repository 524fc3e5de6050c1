"""What a kind of storage is, and a kind of server."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.storage.contents import Contents, Entry
from memsuite_core.store.server import Server
from memsuite_core.store.session import Session
from memsuite_core.target.kinds import ServerRules, StorageRules
from memsuite_core.target.layout import Layout
from memsuite_core.util.processes.workspace import Workspace


@dataclass(frozen=True)
class StorageAccess:
    """All that a backend may reach."""

    folder: Path
    url: str | None = None
    """The throwaway server."""
    custom_session: Callable[[], AbstractContextManager[Session]] | None = None
    """A worker with the target's own driver open."""


class Backend(ABC):
    """Loads the entries that a layout names, and saves those that it is given.

    It never chooses an edit, but does whatever else the edit needs in order to land, such as
    lifting a trigger. On a server, a layout with no `table` or `path` names everything.
    """

    name = ""
    """The value of `Entry.backend`. Empty for the store folder."""
    is_the_targets_own = False
    """True for a custom driver, which may fail on a store that is empty or edited."""

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        self._layout = layout
        self._access = access

    @abstractmethod
    def load(self) -> Contents:
        """The entries, in storage order. Changes nothing."""

    @abstractmethod
    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        """Makes the storage, from which `loaded` has just come, hold exactly `wanted`.

        An entry that is one of the `loaded` objects is left alone. Any other is written, even if
        it equals the one that it replaces; its container may have to be made first.
        """

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        """Removes the table, file or key that holds `sample`."""
        self.save(loaded, [entry for entry in loaded if entry.name != sample.name])

    def out_of_reach(self) -> list[str]:
        """The places that may hold data, and that the last `load` did not read."""
        return []

    def layouts(self, sample: Entry, pattern: str) -> Iterator[dict[str, str]]:
        """The keys of each layout that would find `sample`, with `pattern` for its name."""
        return iter(())


@dataclass(frozen=True, kw_only=True)
class StorageKind(StorageRules):
    backend: type[Backend]


@dataclass(frozen=True, kw_only=True)
class ServerKind(ServerRules):
    new: Callable[[Workspace], Server]
    """The server lives in the workspace's folder, and the workspace starts its processes."""
    debian_package: str | None
    """The Debian package that supplies it, if there is one."""
    to_fetch: Callable[[Sequence[str]], Sequence[str]] = lambda extensions: ()
    """The conda-forge packages to fetch for it. Empty if this machine already has it."""
