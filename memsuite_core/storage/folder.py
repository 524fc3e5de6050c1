"""The store folder as a medium: each file by what it turns out to be."""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from stat import S_ISREG

from memsuite_core.storage import documents, trees
from memsuite_core.storage.backends.sqlite import rows
from memsuite_core.storage.backends.sqlite.sqlite_file import SIDE_FILES, is_sqlite
from memsuite_core.storage.documents import StoredFile
from memsuite_core.storage.interface import WHOLE_VALUE, LayoutError, StorageError
from memsuite_core.storage.medium import Contents, Entry, Medium
from memsuite_core.storage.names import Names
from memsuite_core.storage.paths import StoreFiles, pattern_for
from memsuite_core.store.mirror import Listing, Mirror, Version
from memsuite_core.util import limits
from memsuite_core.util.words import natural_key


class FolderMedium(Medium):
    name = ""

    def __init__(self, mirror: Mirror, names: Names, records_path: str | None = None) -> None:
        self._is_of_records = cache(pattern_for(records_path or "").fullmatch)
        self._crowd = cache(_crowd)
        self._unread = cache(_unread)
        self._mirror = mirror
        self._parsed: dict[str, tuple[Version, StoredFile]] = {}
        self._files = StoreFiles(mirror.folder, "**/*")
        self._names = names
        self._divided: dict[str, trees.Divided] = {}
        """Learnt from the first files of each pattern, so that every load divides them alike."""

    def load(self) -> Contents:
        contents, parsed = Contents(), {}
        listing = self._mirror.look()
        chosen, rest = self._choose(listing)
        for file in chosen:
            try:
                if file in self._parsed and self._parsed[file][0] is listing[file]:
                    parsed[file] = self._parsed[file][1]
                elif is_sqlite(self._files.path(file)):
                    rows.load(self._files, file, contents)
                elif _is_small(listing[file]) or self._is_of_records(file):
                    parsed[file] = documents.parse(self._files.read(file), file)
                else:
                    rest.append(file)
            except (StorageError, LayoutError, OSError):
                rest.append(file)
        self._parsed = {file: (listing[file], document) for file, document in parsed.items()}
        self._learn(parsed)
        for file, document in parsed.items():
            divided = self._divided[self._names.pattern(file)] | (
                {()} if document.is_lines else set()
            )
            contents.entries += [
                Entry("", file, route, key, trees.as_fields(value), form=document)
                for route, key, value in trees.entries(document.tree, self._names, divided)
            ]
        contents.unread += map(self._unread, rest)
        return contents

    def save(self, loaded: Sequence[Entry], entries: Sequence[Entry]) -> None:
        before, after = set(loaded), set(entries)
        changes: dict[str, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
        for entry in loaded:
            if entry not in after:
                changes[entry.name][0].append(entry)
        for entry in entries:
            if entry not in before:
                changes[entry.name][1].append(entry)
        kept = {entry.name for entry in entries}
        for file, (removed, added) in changes.items():
            if (removed or added)[0].is_row:
                self._require_database(file, loaded)
                rows.save(self._files, file, removed, added)
            elif file in kept or removed[0].route:
                self._files.write(file, self._rendered(file, removed, added))
            else:
                self._files.path(file).unlink()

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        if sample.is_row:
            rows.drop(self._files, sample)
        else:
            self._files.path(sample.name).unlink()

    def _choose(self, listing: Listing) -> tuple[list[str], list[str]]:
        """The files to read, and those past the limit.

        After the layout's, the least alike and the newest take turns. Fixed files may each be
        unlike the rest, and a record's companions may be many and alike.
        """
        times = {f: v.found.st_mtime_ns for f, v in listing.items() if S_ISREG(v.found.st_mode)}
        files = [f for f in times if not (f.endswith(SIDE_FILES) and f.rpartition("-")[0] in times)]
        crowds = Counter(map(self._crowd, files))
        newest = sorted(files, key=lambda f: (-times[f], f))
        rarest = sorted(newest, key=lambda f: crowds[self._crowd(f)])
        in_turn = dict.fromkeys(chain.from_iterable(zip(rarest, newest, strict=True)))
        files = sorted(in_turn, key=lambda f: not self._is_of_records(f))
        most = limits.INVENTORY_FILES
        return sorted(files[:most], key=natural_key), files[most:]

    def _learn(self, parsed: dict[str, StoredFile]) -> None:
        learnt: dict[str, trees.Divided] = defaultdict(set)
        for file, document in parsed.items():
            if (pattern := self._names.pattern(file)) not in self._divided:
                learnt[pattern] |= trees.collections(document.tree, self._names)
        self._divided |= learnt

    def _require_database(self, file: str, loaded: Sequence[Entry]) -> None:
        """A database for a new context starts as an emptied copy of a sibling's."""
        if self._files.path(file).exists():
            return
        pattern = self._names.pattern
        model = next((e.name for e in loaded if e.is_row and pattern(e.name) == pattern(file)), "")
        if not model:
            raise StorageError(f"{file} has gone, and cannot be made again")
        with self._files.writable(file) as path:
            shutil.copy(self._files.path(model), path)
        rows.save(self._files, file, [e for e in loaded if e.name == model and e.key], [])

    def _rendered(self, file: str, removed: list[Entry], added: list[Entry]) -> bytes:
        if removed:
            document: StoredFile = removed[0].form
            tree = document.tree
        elif data := self._files.read(file):
            document = documents.parse(data, file)
            tree = document.tree
        else:
            document = added[0].form
            tree = type(document.tree)()
        is_whole = not any(entry.route or entry.key is not None for entry in [*removed, *added])
        if is_whole and not document.is_lines and (removed or not tree):
            return document.render(trees.as_value(added[-1]))
        return document.render(trees.rewritten(tree, removed, added))


def _is_small(version: Version) -> bool:
    return version.found.st_size <= limits.INVENTORY_FILE_BYTES


def _unread(file: str) -> Entry:
    return Entry("", file, (), None, {WHOLE_VALUE: None})


def _crowd(file: str) -> tuple[str, str]:
    return os.path.dirname(file), os.path.splitext(file)[1]
