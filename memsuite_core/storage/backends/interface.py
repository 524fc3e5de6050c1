"""What a backend is. Each kind of storage has one, as BACKEND in its backend.py."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.storage import backends
from memsuite_core.storage.contents import Contents, Entry
from memsuite_core.store.session import Session
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout
from memsuite_core.util.lazy import Registry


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


_BACKENDS = Registry[type[Backend]](backends, "BACKEND", "{}/backend.py")


def new_backend(layout: Layout, access: StorageAccess) -> Backend:
    return _BACKENDS[layout.kind](layout, access)


def storage_access(store: Store) -> StorageAccess:
    state = store.state
    url = state.server.url if state.server else None
    return StorageAccess(state.store, url, lambda: store.session("writer", "storage.driver"))
