"""Searches a closed store's live data for the texts of some records."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from memsuite_core.storage import walker
from memsuite_core.storage.backends.sqlite.sqlite_file import is_sqlite
from memsuite_core.storage.contents import WHOLE_VALUE, Contents
from memsuite_core.storage.names import Names
from memsuite_core.storage.values.content import words_in
from memsuite_core.storage.values.encodings import views
from memsuite_core.store.store import Store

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
        self._has_driver = bool(spec.storage.driver)
        self._names = Names(spec.contexts)
        self._phrases = phrases
        self._whole: set[tuple[str, str]] = set()
        self._words_at: dict[str, set[str]] = defaultdict(set)
        self._found = Residue()

    def run(self) -> Residue:
        state = self._store.state
        for folder in (state.store, state.private, state.scratch):
            prefix = "" if folder == state.store else f"{folder.name}/"
            names = dict.fromkeys(walker.file_names(folder))
            for name in names:
                self._search(f"the name of {self._names.pattern(prefix + name)}", name)
                main = walker.main_file(name, names)
                if main == name or not is_sqlite(folder / main):
                    self._in_file(folder, name, prefix)
        for backend in walker.other_backends(self._store):
            self._in_entries(f"the {backend.name} storage", walker.read_backend(backend))
        for place, words in self._words_at.items():
            # A place with every record's word is an index, and counts. Others need the phrase too.
            keeps_all = len(words) == len(self._phrases) >= _FEWEST_FOR_A_RULE
            for word in words:
                if keeps_all or (place, word) in self._whole:
                    self._found.live.setdefault(word, []).append(place)
        return self._found

    def _in_file(self, folder: Path, name: str, prefix: str) -> None:
        contents = walker.read_file(folder, name, in_full=True)
        place = self._names.pattern(prefix + name)
        if not (contents.entries and contents.entries[0].is_whole):
            contents.entries = [replace(entry, name=prefix + name) for entry in contents.entries]
            self._in_entries(prefix + name, contents)
            return
        data = contents.entries[0].fields[WHOLE_VALUE]
        # A file is a database engine's by its name, or if the target has a driver.
        is_an_engines = self._has_driver or _ENGINE_FILE.search(name)
        if _is_text(data) or not is_an_engines:
            self._search(place, data)
        else:
            reason = f"the text is in {place}, where live data cannot be told from free space"
            self._doubt(words_in(data, self._phrases), reason)

    def _in_entries(self, what: str, contents: Contents) -> None:
        for entry in contents.entries:
            if entry.backend:
                self._search(
                    self._names.container(entry), [entry.name, str(entry.key), *entry.fields]
                )
            for name, value in entry.fields.items():
                self._search(self._names.place(entry, name), value)
        for problem in contents.problems:
            self._doubt(self._phrases, f"{what} could not be searched: {problem}")

    def _search(self, place: str, value: Any) -> None:
        for word in words_in(value, self._phrases):
            self._words_at[place].add(word)
            phrase = self._phrases[word].lower().encode()
            if any(phrase in view.data.lower() for view in views(value)):
                self._whole.add((place, word))

    def _doubt(self, words: Collection[str], reason: str) -> None:
        self._found.doubts = dict.fromkeys(words, reason) | self._found.doubts


def _is_text(data: bytes) -> bool:
    return b"\0" not in data and "\ufffd" not in data.decode(errors="replace")
