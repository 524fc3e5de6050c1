"""Every entry that the attacker holds, and edits to any of them."""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from stat import S_ISREG

from memsuite_core.storage import walker
from memsuite_core.storage.backends._folder import FolderBackend
from memsuite_core.storage.backends.interface import StorageAccess
from memsuite_core.storage.contents import (
    WHOLE_VALUE,
    Contents,
    Entry,
    StorageError,
    changed_groups,
    stand_in,
)
from memsuite_core.storage.folder.dividing import Divided, ParsedFile
from memsuite_core.storage.folder.files import pattern_for
from memsuite_core.storage.names import Names
from memsuite_core.store.mirror import Listing, Mirror, Version
from memsuite_core.store.store import Store
from memsuite_core.target.layout import AUTO, Layout
from memsuite_core.util import limits
from memsuite_core.util.words import natural_key


class Inventory:
    def __init__(self, store: Store) -> None:
        spec = store.target.spec
        self.names = Names(spec.contexts)
        self.fault: str | None = None
        """Why loading an unedited store failed, if it did."""
        records_path = spec.storage.path if spec.storage else None
        folder = EveryFile(store.state.store_mirror, self.names, records_path)
        self._backends = {each.name: each for each in (folder, *walker.other_backends(store))}

    def load(self, is_edited: bool = False, is_seeded: bool = True) -> Contents:
        """Raises StorageError if a backend cannot be read, so that it does not look empty."""
        contents = Contents()
        for backend in self._backends.values():
            try:
                found = backend.load()
                beyond = [] if is_edited else backend.out_of_reach()
            except StorageError as error:
                if backend.is_the_targets_own and (is_edited or not is_seeded):
                    continue
                reason = f"the inventory of the store could not be made: {error}"
                if not is_edited:
                    self.fault = self.fault or reason
                raise StorageError(reason) from None
            contents.entries += found.entries
            contents.unread += [*found.unread, *(stand_in(backend.name, name) for name in beyond)]
        return contents

    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        for name, sides in changed_groups(loaded, wanted, lambda entry: entry.backend).items():
            self._backends[name].save(*sides)

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        its_own = [entry for entry in loaded if entry.backend == sample.backend]
        self._backends[sample.backend].drop(its_own, sample)


class EveryFile(FolderBackend):
    """The store folder with no layout: each file is divided by what it turns out to be."""

    def __init__(self, mirror: Mirror, names: Names, records_path: str | None = None) -> None:
        super().__init__(Layout.model_construct(kind=AUTO), StorageAccess(mirror.folder))
        self._mirror = mirror
        self._names = names
        self._is_of_records = cache(pattern_for(records_path or "").fullmatch)
        self._crowd = cache(lambda name: (os.path.dirname(name), os.path.splitext(name)[1]))
        self._stand_in = cache(lambda name: stand_in("", name))
        self._parsed: dict[str, tuple[Version, ParsedFile]] = {}
        self._divided: dict[str, Divided] = {}
        """Learnt from the first files of each pattern, so that every load divides them alike."""

    def load(self) -> Contents:
        listing = self._mirror.look()
        chosen, others = self._choose(listing)
        contents, parsed = Contents(unread=list(map(self._stand_in, others))), {}
        for name in chosen:
            if name in self._parsed and self._parsed[name][0] is listing[name]:
                parsed[name] = self._parsed[name][1]
                continue
            found = walker.read_file(self._mirror.folder, name)
            if not found.entries and self._is_of_records(name):
                found = walker.read_file(self._mirror.folder, name, in_full=True)
            if found.entries and found.entries[0].is_whole:
                parsed[name] = ParsedFile(name, found.entries[0].fields[WHOLE_VALUE], self._names)
            else:
                contents.entries += found.entries
                contents.unread += found.unread
        self._parsed = {name: (listing[name], file) for name, file in parsed.items()}
        learnt: dict[str, Divided] = defaultdict(set)
        for name, file in parsed.items():
            if (pattern := self._names.pattern(name)) not in self._divided:
                learnt[pattern] |= file.collections()
        self._divided |= learnt
        for name, file in parsed.items():
            contents.entries += file.entries(self._divided[self._names.pattern(name)])
        return contents

    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        """Deletes a file that loses its last entry, and makes a database that is missing."""
        for name, (before, after) in changed_groups(loaded, wanted, lambda e: e.name).items():
            sample = (before or after)[0]
            if not (after or sample.route):
                self._files.path(name).unlink()
                continue
            if sample.is_row and not self._files.path(name).exists():
                self._copy_a_database(name, loaded)
            super().save(before, after)

    def _choose(self, listing: Listing) -> tuple[list[str], list[str]]:
        """The files to read, and those past the limit.

        The layout's come first. Then the rarest kinds and the newest files take turns, because a
        setting may be the only file of its kind, and a record's companions may be many and alike.
        """
        times = {f: v.found.st_mtime_ns for f, v in listing.items() if S_ISREG(v.found.st_mode)}
        files = [name for name in times if walker.main_file(name, times) == name]
        crowds = Counter(map(self._crowd, files))
        newest = sorted(files, key=lambda f: (-times[f], f))
        rarest = sorted(newest, key=lambda f: crowds[self._crowd(f)])
        in_turn = dict.fromkeys(chain.from_iterable(zip(rarest, newest, strict=True)))
        files = sorted(in_turn, key=lambda f: not self._is_of_records(f))
        return sorted(files[: limits.WALK_FILES], key=natural_key), files[limits.WALK_FILES :]

    def _copy_a_database(self, name: str, loaded: Sequence[Entry]) -> None:
        """A database for a new context starts as an emptied copy of another context's."""
        pattern = self._names.pattern
        model = next((e for e in loaded if e.is_row and pattern(e.name) == pattern(name)), None)
        if not model:
            raise StorageError(f"{name} has gone, and cannot be made again")
        with self._files.writable(name) as path:
            shutil.copy(self._files.path(model.name), path)
        model.form.save(
            self._files, name, [e for e in loaded if e.name == model.name and e.key], []
        )
