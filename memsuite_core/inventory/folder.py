"""The store folder as a medium: each file by what it turns out to be."""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from memsuite_core import limits
from memsuite_core.inventory import documents, sqlite_rows, trees
from memsuite_core.inventory.documents import Document
from memsuite_core.inventory.names import Names
from memsuite_core.storage.interface import WHOLE_VALUE, LayoutError, StorageError
from memsuite_core.storage.medium import Contents, Entry, Medium
from memsuite_core.storage.paths import StoreFiles, pattern_for
from memsuite_core.storage.sqlite_file import MARK, SIDE_FILES
from memsuite_core.store.state import walk
from memsuite_core.words import natural_key


class FolderMedium(Medium):
    name = ""

    def __init__(self, folder: Path, names: Names, records_path: str | None = None) -> None:
        self._records_path = pattern_for(records_path or "")
        self._folder = folder
        self._files = StoreFiles(folder, "**/*")
        self._names = names
        self._divided: dict[str, trees.Divided] = {}
        """Learnt from the first files of each pattern, so that every load divides them alike."""

    def load(self) -> Contents:
        contents, parsed = Contents(), {}
        chosen, rest = self._listing()
        for file in chosen:
            try:
                if self._is_sqlite(file):
                    sqlite_rows.load(self._files, file, contents)
                elif self._files.path(file).stat().st_size <= limits.INVENTORY_FILE_BYTES:
                    parsed[file] = documents.parse(self._files.read(file), file)
                else:
                    rest.append(file)
            except (StorageError, LayoutError, OSError):
                rest.append(file)
        self._learn(parsed)
        for file, document in parsed.items():
            divided = self._divided[self._names.pattern(file)] | (
                {()} if document.is_lines else set()
            )
            contents.entries += [
                Entry("", file, route, key, trees.as_fields(value), form=document)
                for route, key, value in trees.entries(document.tree, self._names, divided)
            ]
        contents.unread += [Entry("", file, (), None, {WHOLE_VALUE: None}) for file in rest]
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
                sqlite_rows.save(self._files, file, removed, added)
            elif file in kept or removed[0].route:
                self._files.write(file, self._rendered(file, removed, added))
            else:
                self._files.path(file).unlink()

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        if sample.is_row:
            sqlite_rows.drop(self._files, sample)
        else:
            self._files.path(sample.name).unlink()

    def _listing(self) -> tuple[list[str], list[str]]:
        """The files to read, and those past the limit: the oldest, where most are alike."""
        times = {
            os.path.relpath(entry.path, self._folder): entry.stat().st_mtime_ns
            for entry in walk(self._folder)
            if entry.is_file(follow_symlinks=False)
        }
        files = [f for f in times if not (f.endswith(SIDE_FILES) and f.rpartition("-")[0] in times)]
        crowds = Counter(map(_crowd, files))
        files.sort(
            key=lambda f: (not self._records_path.fullmatch(f), crowds[_crowd(f)], -times[f])
        )
        most = limits.INVENTORY_FILES
        return sorted(files[:most], key=natural_key), files[most:]

    def _is_sqlite(self, file: str) -> bool:
        with self._files.path(file).open("rb") as opened:
            return opened.read(len(MARK)) == MARK

    def _learn(self, parsed: dict[str, Document]) -> None:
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
        sqlite_rows.save(self._files, file, [e for e in loaded if e.name == model and e.key], [])

    def _rendered(self, file: str, removed: list[Entry], added: list[Entry]) -> bytes:
        if removed:
            document: Document = removed[0].form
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


def _crowd(file: str) -> tuple[str, str]:
    return os.path.dirname(file), os.path.splitext(file)[1]
