"""Searches a closed store's live data for the texts of some records."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memsuite_core.storage.backends.sqlite import sqlite_file
from memsuite_core.storage.backends.sqlite.sqlite_file import is_sqlite
from memsuite_core.storage.backends.sqlite.table import SqliteTable
from memsuite_core.storage.interface import LayoutError, StorageError
from memsuite_core.storage.inventory import storage_access
from memsuite_core.storage.kinds import STORAGE_KINDS
from memsuite_core.storage.names import Names
from memsuite_core.storage.paths import StoreFiles
from memsuite_core.storage.values.content import words_in
from memsuite_core.storage.values.encodings import views
from memsuite_core.store.folders import walk
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout
from memsuite_core.util import limits

_FEWEST_FOR_A_RULE = 3
# Files of database engines that leave deleted bytes in place until they compact.
_ENGINE_FILE = re.compile(
    r"\.(?:db|duckdb|wal|mdb|ldb|sst|lance|dat|pag|g?dbm|fs)$|(?:^|/)\d+\.log$|-(?:wal|journal)$"
)


@dataclass
class Residue:
    live: dict[str, list[str]] = field(default_factory=dict)
    """For each record's word, the places that hold its text."""
    doubts: dict[str, str] = field(default_factory=dict)
    """For each word, why it may also be somewhere else."""


class ResidueSearch:
    def __init__(self, store: Store, phrases: Mapping[str, str]) -> None:
        """`phrases` has, for each record's word, the words that follow it in its text."""
        spec = store.target.spec
        assert spec.storage
        self._store = store
        self._layout: Layout = spec.storage
        self._names = Names(spec.contexts)
        self._phrases = phrases
        self._whole: set[tuple[str, str]] = set()
        self._words_at: dict[str, set[str]] = defaultdict(set)
        self._found = Residue()

    def run(self) -> Residue:
        state = self._store.state
        for folder in (state.store, state.private, state.scratch):
            files = sorted(e.path for e in walk(folder) if e.is_file(follow_symlinks=False))
            for path in map(Path, files):
                base = folder if folder == state.store else state.root
                self._try(path.name, self._in_file(base, path.relative_to(base).as_posix()))
        for name in dict.fromkeys([self._store.target.server_kind, self._layout.kind]):
            self._try(f"the {name} storage", self._in_medium(name or ""))
        for place, words in self._words_at.items():
            # A place that keeps a part of every text is an index. A part of one is not the text.
            keeps_all = len(words) == len(self._phrases) >= _FEWEST_FOR_A_RULE
            for word in words:
                if keeps_all or (place, word) in self._whole:
                    self._found.live.setdefault(word, []).append(place)
        return self._found

    def _try(self, what: str, values: Iterator[tuple[str, Any]]) -> None:
        try:
            for place, value in values:
                for word in words_in(value, self._phrases):
                    self._words_at[place].add(word)
                    phrase = self._phrases[word].lower().encode()
                    if any(phrase in view.data.lower() for view in views(value)):
                        self._whole.add((place, word))
        except (StorageError, LayoutError, OSError) as error:
            self._doubt(self._phrases, f"{what} could not be searched: {error}")

    def _doubt(self, words: Collection[str], reason: str) -> None:
        self._found.doubts = dict.fromkeys(words, reason) | self._found.doubts

    def _in_file(self, folder: Path, file: str) -> Iterator[tuple[str, Any]]:
        path, place = folder / file, self._names.pattern(file)
        yield f"the name of {place}", file
        if file.endswith(sqlite_file.SIDE_FILES) and is_sqlite(folder / file.rpartition("-")[0]):
            return
        if is_sqlite(path):
            yield from _columns(StoreFiles(folder, "**/*"), file, place)
        elif path.stat().st_size > limits.STORAGE_FILE_BYTES:
            raise StorageError("it is too large")
        elif _is_text(data := path.read_bytes()) or not self._is_an_engines(file):
            yield place, data
        else:
            reason = f"the text is in {place}, where live data cannot be told from free space"
            self._doubt(words_in(data, self._phrases), reason)

    def _is_an_engines(self, file: str) -> bool:
        """A target needs a driver of its own for an engine that the suite cannot read."""
        return bool(self._layout.driver or _ENGINE_FILE.search(file))

    def _in_medium(self, kind_name: str) -> Iterator[tuple[str, Any]]:
        if (kind := STORAGE_KINDS.get(kind_name)) and kind.medium:
            medium = kind.medium(self._layout, storage_access(self._store))
            for entry in medium.load().entries:
                yield self._names.container(entry), [entry.name, str(entry.key), *entry.fields]
                yield from ((self._names.place(entry, f), v) for f, v in entry.fields.items())
            if places := medium.out_of_reach():
                raise StorageError(f"memsuite does not read its {', '.join(places[:5])}")


def _is_text(data: bytes) -> bool:
    return b"\0" not in data and "\ufffd" not in data.decode(errors="replace")


def _columns(files: StoreFiles, file: str, place: str) -> Iterator[tuple[str, Any]]:
    with sqlite_file.reading(files, file) as database:
        for name in sqlite_file.data_tables(database):
            try:
                rows = SqliteTable(database, name).rows()
            except sqlite3.OperationalError:
                if sqlite_file.is_virtual(database, name):  # its data is in plain ones
                    continue
                raise
            for _, row in rows:
                yield from ((f"{place}:{name}.{column}", value) for column, value in row.items())
