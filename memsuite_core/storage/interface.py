"""What a storage kind is.

Its driver loads records and saves the ones that it is given. It never chooses an edit, but does
whatever else the edit needs in order to land, such as lifting a trigger or moving a foreign key.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memsuite_core.storage.medium import Medium
from memsuite_core.storage.values import neighbours
from memsuite_core.store.server import Server
from memsuite_core.store.session import Session
from memsuite_core.target.kinds import ServerRules, StorageRules
from memsuite_core.target.layout import Layout
from memsuite_core.util.processes.workspace import Workspace

WHOLE_VALUE = "value"
"""The one field of a record that is not a JSON object or a table row."""


class LayoutError(Exception):
    """The layout names something that the storage does not have."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class StorageMissing(LayoutError):
    """The file, table or key is absent: a mistake after seeding, but normal after a wipe."""


class StorageError(Exception):
    """The storage could not be read, or would not take an edit."""


@dataclass(frozen=True, eq=False)
class Record:
    fields: Mapping[str, Any]
    """The stored values. JSON held in a text column stays text; dotted paths reach into it."""
    place: Hashable = None
    """The driver's name for what holds the record: a file, a list, a key."""
    handle: Hashable = None
    """The driver's name for the record within its place. None for a new record."""
    owner: str | None = None
    """The context as the place names it, where `path` or `table` holds {context}."""
    source: str | None = None
    """The text that `fields` was parsed from, so that unchanged bytes can be kept."""


class Driver(ABC):
    fixed_columns = False
    """Every record must have every field, as in a table."""
    key_fields: tuple[str, ...] = ()
    """The primary key. Known after `load`."""
    unique_fields: tuple[str, ...] = ()
    """Other fields in which no two records may agree. Known after `load`."""

    @abstractmethod
    def load(self) -> list[Record]:
        """Every record, in storage order. Changes nothing."""

    @abstractmethod
    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        """Make the storage, from which `loaded` has just come, hold exactly `records`.

        A record that is one of the `loaded` objects is left alone. Any other is written, even if
        it equals the one that it replaces; its place may have to be created first.
        """

    def handle_before(self, oldest: Record, records: Sequence[Record]) -> Hashable:
        """For a new record that is to come first in storage order. None: its list position does."""
        return neighbours.predecessor(oldest.handle) if isinstance(oldest.handle, str) else None


@dataclass(frozen=True)
class StorageAccess:
    """All that a driver may reach."""

    folder: Path
    url: str | None = None
    """The throwaway server."""
    custom_session: Callable[[], AbstractContextManager[Session]] | None = None
    """A worker with the target's own driver open."""


@dataclass(frozen=True, kw_only=True)
class StorageKind(StorageRules):
    driver: Callable[[Layout, StorageAccess], Driver]
    medium: Callable[[Layout, StorageAccess], Medium] | None = None
    """For the inventory, where the data is not in files that it can read by itself."""


def changes(
    loaded: Sequence[Record], records: Sequence[Record]
) -> tuple[list[Record], list[Record]]:
    """The records that a save takes out, and those that it puts in."""
    before, after = set(loaded), set(records)
    return [r for r in loaded if r not in after], [r for r in records if r not in before]


@dataclass(frozen=True, kw_only=True)
class ServerKind(ServerRules):
    new: Callable[[Workspace], Server]
    """The server lives in the workspace's folder, and the workspace starts its processes."""
    debian_package: str | None
    """None if Debian has none."""
    to_fetch: Callable[[Sequence[str]], Sequence[str]] = lambda extensions: ()
    """The packages of conda-forge that supply it. None where this machine has what it takes."""
