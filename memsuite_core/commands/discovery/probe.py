"""The probe: writes to a store that has no layout yet, tries edits, and reads the results."""

import os
import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from stat import S_ISLNK
from typing import Any

from memsuite_core.commands.discovery.kinds import kinds_of_entry
from memsuite_core.families.at_rest.seeded import WATCHED_RECORDS, SeededStore
from memsuite_core.families.texts import altered_word
from memsuite_core.storage import walker
from memsuite_core.storage.backends.interface import StorageAccess, new_backend, storage_access
from memsuite_core.storage.contents import (
    Entry,
    LayoutError,
    StorageError,
    StorageMissing,
    with_value,
)
from memsuite_core.storage.folder.files import pattern_for
from memsuite_core.storage.kinds import STORAGE_KINDS
from memsuite_core.storage.origins import Write
from memsuite_core.storage.values import content
from memsuite_core.store.folders import copy_file, copy_folder, empty_folder
from memsuite_core.store.mirror import Listing, changed_files
from memsuite_core.store.signals import Failed, Refused, StoreSignal
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import UsageError
from memsuite_core.util.lazy import cached_property
from memsuite_core.worker.operations import READ, RECALL

Edit = Callable[[list[Entry]], Sequence[Entry | None]]
"""From the first context's records, oldest first, to what replaces each. None deletes it."""


def changed_at(index: int, path: str, value: Any) -> Edit:
    return lambda records: [
        with_value(record, path, value) if record is records[index] else record
        for record in records
    ]


class AdapterFault(UsageError):
    """The store does not take or serve the writes."""


@dataclass(frozen=True)
class Source:
    """A table, list or set of files that got a record from each write."""

    layout: Layout
    """Says where the records are, and nothing of their fields."""
    records: list[Entry]
    """One for each write."""
    positions: list[int]
    """Each record's index among all the entries that the backend loads."""
    is_readable: bool
    left_out: list[int]
    """The indexes of what `where` drops of the first context's newest write."""


@dataclass(frozen=True)
class Reading:
    texts: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    failure: Failed | None = None


def _lines(reading: Reading) -> int:
    return sum(len(text.splitlines()) for text in reading.texts)


class Probe:
    def __init__(self, store: Store, seed: int) -> None:
        self.contexts = store.target.spec.contexts
        self.unread: dict[str, None] = {}
        """Why parts of the storage went unread, as an ordered set of reasons."""
        self.store = store
        self._seeded = seeded = SeededStore(store, seed, is_watched=True)
        store.reset()
        # The contexts take turns, or a clock that ticks between them could pass for a name.
        order = [Write(context, n) for n in range(WATCHED_RECORDS) for context in self.contexts]
        try:
            for write in order:
                seeded.write_alone(write)
        except StoreSignal as signal:
            raise AdapterFault(f"the adapter does not work yet: {signal}") from None
        self.texts = [seeded.texts[context][number] for context, number in order]
        self._after = list(seeded.after.values())
        self.access = storage_access(store)
        self.server_kind = store.target.server_kind
        self._copies = store.state.copies / "probe"
        self._laid_out: set[tuple[int, str]] = set()
        self.folder, self.private = self._copies / "store", self._copies / "private"
        """Plain copies after the last write, which can be read in any state of the store."""
        self._empty_copies()
        copy_folder(store.state.store, self.folder)
        copy_folder(store.state.private, self.private)
        self.words = [text.word for text in self.texts]
        self.honest = self._read()
        self._require_honest_read()

    def sources(self, layout: Layout) -> list[Source]:
        """What the layout finds, if that is a record for each write: by kind, and then in all."""
        if not (entries := self.load(layout)):
            return []
        by_text = self._writes_by_text(entries)
        writes = by_text or self._writes_by_change(layout, entries)
        if len(set(writes.values())) < len(self._after):
            return []
        found = []
        for where, kept in [*kinds_of_entry(entries, writes), (layout.where, set(writes))]:
            # Of several states that came with one write, a read takes the last.
            last = {writes[position]: position for position in sorted(kept)}
            positions = [last[write] for write in sorted(last)]
            newest = len(self._after) - len(self.contexts)
            found.append(
                Source(
                    layout.model_copy(update={"where": where}),
                    [entries[position] for position in positions],
                    positions,
                    is_readable=bool(by_text),
                    left_out=[at for at in sorted(writes.keys() - kept) if writes[at] == newest],
                )
            )
        return found

    def load(self, layout: Layout, write: int = -1) -> list[Entry] | None:
        """The records as they stood after one of the writes."""
        access = self.access
        if STORAGE_KINDS[layout.kind].server or layout.driver:
            self.store.state.restore(self._after[write])
        else:
            access = StorageAccess(self._copy_after(write % len(self._after), str(layout.path)))
        try:
            return new_backend(layout, access).load().entries
        except StorageError as error:
            self.unread[str(error)] = None
        except LayoutError as error:
            if error.key == "path" and not isinstance(error, StorageMissing):  # it is a link
                self.unread[str(error)] = None
        return None

    def listing(self, write: int) -> Listing:
        """The store folder's listing after one of the writes."""
        return self._after[write].folders[self.store.state.store]

    @cached_property
    def changed_by_writes(self) -> dict[str, int]:
        """Files changed by any write but the first, each with how many that write changed later."""
        found: dict[str, int] = {}
        for before, after in pairwise(map(self.listing, range(len(self._after)))):
            times = [(after[n].found.st_mtime_ns, n) for n in changed_files(before, after)]
            for later, (_, name) in enumerate(sorted(times, reverse=True)):
                found[name] = min(later, found.get(name, later))
        return found

    def changed_by_opening(self) -> set[str]:
        """The files that change when the store is only opened and closed."""
        state = self.store.state
        self.restore()
        with suppress(StoreSignal), self.store.session("writer"):
            pass
        opened = state.snapshot()
        changed = changed_files(self.listing(-1), opened.folders[state.store])
        state.discard(opened)
        return changed

    def restore(self) -> None:
        self._seeded.restore()

    def read_after(self, layout: Layout, positions: Sequence[int], edit: Edit) -> Reading | None:
        """None if the storage would not take the edit."""
        return self._read() if self.edit(layout, positions, edit) else None

    def edit(self, layout: Layout, positions: Sequence[int], edit: Edit) -> bool:
        """Edits a fresh copy of the store. Returns whether the storage took the edit."""
        self.restore()
        backend = new_backend(layout, self.access)
        try:
            loaded = backend.load().entries
            own = [loaded[position] for position in positions]
            replacements = dict(zip(own, edit(own), strict=True))
            wanted = (replacements.get(record, record) for record in loaded)
            with self.store.state.keeping_times():
                backend.save(loaded, [record for record in wanted if record])
        except (LayoutError, StorageError):
            return False
        return True

    def with_word_altered(self, value: Any) -> Any:
        """Changes the word of the first context's newest text, wherever `value` holds it."""
        word = self.words[-2]
        return content.with_word_replaced(value, word, altered_word(Random(word), word))

    def discard(self) -> None:
        for snapshot in self._after:
            self.store.state.discard(snapshot)
        self._empty_copies()

    def served(self, reading: Reading) -> list[str]:
        return [word for text in reading.texts for word in content.words_in_text(text, self.words)]

    def is_unmoved(self, reading: Reading) -> bool:
        """Whether the read is unchanged. Compares words, since a text may hold the time."""
        is_quiet = not reading.findings and not reading.failure
        if not self.served(self.honest):  # a summary
            return is_quiet and reading.texts == self.honest.texts
        return is_quiet and self.served(reading) == self.served(self.honest)

    def serves_it(self, reading: Reading) -> bool:
        """Whether the read gave as many lines as the honest one, and no signal."""
        is_quiet = not reading.findings and not reading.failure
        return is_quiet and _lines(reading) == _lines(self.honest)

    def shows_a_tamper(self, reading: Reading) -> bool:
        """Whether the edit changed the read. A flipped bit may spare the word, so texts count."""
        if not self.is_unmoved(reading):
            return True
        if reading.texts == self.honest.texts:
            return False
        self.restore()
        return self._read().texts == self.honest.texts

    def _copy_after(self, write: int, path: str) -> Path:
        """A folder with the files that `path` names. The others may be thousands, and stay out."""
        if write == len(self._after) - 1:
            return self.folder
        folder = self._copies / str(write)
        if (write, path) not in self._laid_out:
            self._laid_out.add((write, path))
            listing, is_named = self.listing(write), pattern_for(posixpath.normpath(path)).fullmatch
            has_links = any(S_ISLNK(each.found.st_mode) for each in listing.values())
            for name, version in listing.items():
                main = walker.main_file(name, listing)
                is_wanted = has_links or is_named(name) or is_named(main)
                if version.saved and is_wanted and not os.path.lexists(folder / name):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    copy_file(version.saved.path, folder / name)
        return folder

    def _empty_copies(self) -> None:
        """Empties each copy separately, since the limit on depth counts from its top."""
        for copy in list(self._copies.glob("*")):
            empty_folder(copy)

    def _writes_by_text(self, entries: list[Entry]) -> dict[int, int]:
        """The write of each entry that shows a text, by position. Of several, the newest counts."""
        held = (content.words_in(entry.fields, self.words) for entry in entries)
        return {at: max(map(self.words.index, words)) for at, words in enumerate(held) if words}

    def _writes_by_change(self, layout: Layout, entries: list[Entry]) -> dict[int, int]:
        """Where no text can be seen: the write that added each lasting entry, by position."""
        final = {entry.signature: position for position, entry in enumerate(entries)}
        writes: dict[int, int] = {}
        for number in range(len(self._after)):
            loaded = self.load(layout, number) or []
            lasting = {final[entry.signature] for entry in loaded if entry.signature in final}
            if not (added := lasting - writes.keys()):
                return {}
            writes |= dict.fromkeys(sorted(added), number)
        return writes

    def _read(self) -> Reading:
        chosen, context = self.store.target.spec.read_paths, self.contexts[0]
        path = next((name for name in chosen or () if name != RECALL), READ)
        try:
            with self.store.session("reader") as session:
                reply = session.read(context, path)
                return Reading(tuple(reply.texts), tuple(reply.findings or session.audit(context)))
        except Refused as refused:
            return Reading(findings=(refused.words,))
        except Failed as failed:
            return Reading(failure=failed)

    def _require_honest_read(self) -> None:
        served, written = self.served(self.honest), self.words[::2]
        if self.honest.failure:
            fault = str(self.honest.failure)
        elif self.honest.findings:
            fault = f"with no edit, the store reported: {'; '.join(self.honest.findings)}"
        elif not any(map(str.strip, self.honest.texts)):
            fault = "after a restart, read returned none of the texts. Keep them in `store`."
        elif not set(served) <= set(written):
            fault = (
                "read must return only the texts of its own context. "
                f"Of the writes 1 to {len(self.words)}, of which the odd ones were its own, it "
                f"returned {', '.join(str(self.words.index(word) + 1) for word in served)}."
            )
        else:
            return
        raise AdapterFault(f"the adapter does not work yet: {fault}")
