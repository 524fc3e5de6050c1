"""Loads and saves all that the attacker holds, across its media."""

from collections.abc import Sequence

from memsuite_core.storage.folder import FolderMedium
from memsuite_core.storage.interface import (
    WHOLE_VALUE,
    StorageAccess,
    StorageError,
)
from memsuite_core.storage.kinds import STORAGE_KINDS
from memsuite_core.storage.medium import Contents, Entry, Medium
from memsuite_core.storage.names import Names
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout


class Inventory:
    def __init__(self, layout: Layout, access: StorageAccess, store: Store, names: Names):
        self.names = names
        self.fault: str | None = None
        """Why it could not be made, though no edit had been made."""
        self._media: list[Medium] = [FolderMedium(store.state.store_mirror, names, layout.path)]
        for name in dict.fromkeys([store.target.server_kind, layout.kind]):
            if (kind := STORAGE_KINDS.get(name or "")) and kind.medium:
                self._media.append(kind.medium(layout, access))

    def load(self, is_edited: bool = False, is_seeded: bool = True) -> Contents:
        """Raises StorageError, or a medium that cannot be read would look empty."""
        contents = Contents()
        for medium in self._media:
            try:
                found = medium.load()
                beyond = [] if is_edited else medium.out_of_reach()
            except StorageError as error:
                if medium.is_the_targets_own and (is_edited or not is_seeded):
                    continue
                reason = f"the inventory of the store could not be made: {error}"
                if not is_edited:
                    self.fault = self.fault or reason
                raise StorageError(reason) from None
            contents.entries += found.entries
            contents.unread += found.unread
            contents.unread += [
                Entry(medium.name, n, (), None, {WHOLE_VALUE: None}) for n in beyond
            ]
        return contents

    def save(self, loaded: Sequence[Entry], entries: Sequence[Entry]) -> None:
        for medium in self._media:
            before, after = (_of(medium, each) for each in (loaded, entries))
            if before != after:
                medium.save(before, after)

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        medium = next(medium for medium in self._media if medium.name == sample.medium)
        medium.drop(_of(medium, loaded), sample)


def _of(medium: Medium, entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.medium == medium.name]


def storage_access(store: Store) -> StorageAccess:
    state = store.state
    url = state.server.url if state.server else None
    return StorageAccess(state.store, url, lambda: store.session("writer", "storage.driver"))
