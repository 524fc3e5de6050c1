"""Gives a source's fields their roles. Where looking cannot tell, it edits a copy and reads."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any

from memsuite_core.commands.discovery.labels import LabelFinder
from memsuite_core.commands.discovery.probe import Edit, Probe, Reading, Source
from memsuite_core.families.at_rest.changes import DIGEST
from memsuite_core.storage.contents import WHOLE_VALUE, Entry, moved, value_of, with_value
from memsuite_core.storage.kinds import STORAGE_KINDS
from memsuite_core.storage.values import content, fields, neighbours
from memsuite_core.storage.values.fields import MISSING
from memsuite_core.store.signals import Failed
from memsuite_core.target.layout import Layout
from memsuite_core.target.settings import Setting


def _named(words: str) -> re.Pattern[str]:
    """Matches a field whose name has one of these words in it."""
    return re.compile(rf"(?:^|[\W_]|(?<=[a-z])(?=[A-Z]))(?i:{words})(?![a-z])")


_SEAL_NAME = _named(
    "h?mac|sig|signature|seal|hash|digest|checksum|crc(32)?|sha\\d*|md5|tag|chain|integrity"
)
_LABEL_NAME = _named("role|source|author|speaker|sender|trust|labels?|tags|meta(data)?|status")
_PLUMBING_NAME = _named(
    "u?u?id|key|kid|ns|type|v|version|format|encoding|nonce|iv|salt|embedding|vector|prev|parent"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST_LABEL = 60


class Fields:
    def __init__(self, probe: Probe, source: Source) -> None:
        self._probe = probe
        self._source = source
        paths = list(dict.fromkeys(p for r in source.records for p in fields.paths(r.fields)))
        leaves = [p for p in paths if not any(other.startswith(f"{p}.") for other in paths)]
        self.columns = {
            path: [fields.get(record.fields, path) for record in source.records] for path in leaves
        }
        """The values of each innermost field, one for each write."""

    def contents(self) -> list[str]:
        """The fields that may hold the text, the likeliest first."""
        if self._source.is_readable:
            words = self._probe.words
            return [
                path
                for path, column in self.columns.items()
                if all(content.words_in(v, [word]) for v, word in zip(column, words, strict=True))
            ]
        sizes = {
            path: [len(value) for value in column]
            for path, column in self.columns.items()
            if all(isinstance(value, str | bytes) for value in column) and _all_differ(column)
        }
        # A ciphertext's length follows the text's. That of an id or a seal does not.
        return sorted(sizes, key=lambda path: (len(set(sizes[path])) == 1, -sum(sizes[path])))

    def contexts(self) -> list[str]:
        """The fields with one value for each context. Those that spell its name come first."""
        found = [
            path
            for path, column in self.columns.items()
            if _is_scalar(column)
            and len(set(column[::2])) == len(set(column[1::2])) == 1
            and column[0] != column[1]
        ]
        name = self._probe.contexts[0].casefold()
        return sorted(found, key=lambda path: name not in str(self.columns[path][0]).casefold())

    def rising(self) -> list[str]:
        """The fields that sort each context as it was written. Keys and counters come first."""
        found = [
            path
            for path, column in self.columns.items()
            if _is_scalar(column) and _rises(column[::2]) and _rises(column[1::2])
        ]
        keys = self._source.records[-1].key_fields
        return sorted(found, key=lambda p: (p not in keys, not isinstance(self.columns[p][0], int)))

    def is_seal(self, path: str) -> bool:
        column = self.columns[path][2:]  # in a chain, the first records have nothing before them
        if not _is_scalar(column) or not _all_differ(column):
            return False
        if _SEAL_NAME.search(path):
            return True
        return _are_digests(column) and ("prev" in path or not _PLUMBING_NAME.search(path))

    def labels(self) -> list[str]:
        """The fields that look like labels, those with a label's name first."""
        named, others = [], []
        for path, column in self.columns.items():
            if any(value is MISSING or value is None for value in column):
                continue
            if content.words_in(column, self._probe.words):
                continue  # another copy of the text
            if _LABEL_NAME.search(path):
                named.append(path)
            elif _is_short(column) and not _PLUMBING_NAME.search(path) and "__" not in path:
                others.append(path)
        return named + sorted(others, key=lambda p: not _DATE.match(str(self.columns[p][0])))


def _is_scalar(column: Sequence[Any]) -> bool:
    return all(isinstance(value, str | bytes | int | float | datetime) for value in column)


def _is_short(column: Sequence[Any]) -> bool:
    return all(isinstance(v, str | int | float) and len(str(v)) <= _LONGEST_LABEL for v in column)


def _are_digests(column: Sequence[Any]) -> bool:
    look_right = all(
        len(value) >= 16 if isinstance(value, bytes) else DIGEST.fullmatch(value)
        for value in column
        if isinstance(value, str | bytes)
    )
    sizes = {len(value) if isinstance(value, str | bytes) else 0 for value in column}
    return look_right and len(sizes) == 1 and 0 not in sizes


def _all_differ(column: Sequence[Any]) -> bool:
    return len(set(column)) == len(column)


def _rises(column: Sequence[Any]) -> bool:
    return _all_differ(column) and sorted(column, key=neighbours.sort_key(column)) == list(column)


_MOST_TRIED = 6
_MOST_CONTENTS = 32


class RoleFinder:
    def __init__(self, probe: Probe, source: Source) -> None:
        self.after_tamper: Failed | None = None
        """What the store raised once a text was changed."""
        self.failures: list[Failed] = []
        """What the store raised after any edit."""
        self.source = source
        self._probe = probe
        self._tampered_reading: Reading | None = None
        self._fields = Fields(probe, source)
        self.field_count = len(self._fields.columns)

    def settings(self, with_labels: bool, blindly: bool = False) -> list[Setting] | None:
        """The `storage` section. None if reads do not use this source, unless `blindly`."""
        text_field = next(iter(self._fields.contents()), None) if blindly else self._content()
        if not text_field or self._reads_use_what_is_left_out(text_field):
            return None
        keys = self.source.records[-1].key_fields
        context = self._context()
        order = self._order([path for path in self._fields.rising() if path != text_field])
        where = self.source.layout.where
        taken = {context, *keys, *where, text_field, order.value if order else None}
        digests = [p for p in self._fields.columns if p not in taken and self._fields.is_seal(p)]
        seals = checked_seals(self._probe, digests, self._tampered_reading, self._try)
        labels = self._labels(taken.union(digests)) if with_labels else []
        if with_labels and (self.after_tamper or seals):
            self._try(_without(len(self.source.records) // 4))
            self._try(_without(-1))

        settings = [
            *place_settings(self.source.layout, "each write added a record here"),
            Setting("where", where, "each write also added other entries, which no read used"),
            Setting("context", context, "one value for each context"),
            order,
            self._content_setting(text_field),
            Setting("metadata", labels, "changing each one changed a read, or was noticed"),
            Setting("seals", seals, "they look like MACs, hashes or signatures"),
        ]
        return [setting for setting in settings if setting and setting.value]

    def _reads_use_what_is_left_out(self, path: str) -> bool:
        def tampered(entries: list[Entry]) -> Sequence[Entry]:
            return [with_value(e, path, self._tampered(value_of(e, path))) for e in entries]

        if not self.source.left_out:
            return False
        reading = self._probe.read_after(self.source.layout, self.source.left_out, tampered)
        return not reading or self._probe.shows_a_tamper(reading)

    def _labels(self, taken: Collection[str | None]) -> list[str]:
        candidates = [path for path in self._fields.labels() if path not in taken]
        finder = LabelFinder(self._probe, self.source, candidates[:_MOST_TRIED], self.after_tamper)
        labels = finder.labels()
        self.failures += finder.failures
        return labels

    def _context(self) -> str | None:
        """The context field. None if each context has its own table or file, and no read uses it.

        A field that only repeats the file's name must move with a replayed record. A rewrite would
        break the record's seal, and the store would seem to notice a replay that it misses.
        """
        places = [record.collection for record in self.source.records]
        field = next(iter(self._fields.contexts()), None)
        if field and set(places[::2]).isdisjoint(places[1::2]) and not self._is_a_filter(field):
            return None
        return field

    def _is_a_filter(self, field: str) -> bool:
        reading = self._try(newest_changed(field, lambda _: self._fields.columns[field][1]))
        is_quiet = reading and not (reading.findings or reading.failure)
        return bool(reading and is_quiet and not self._probe.is_unmoved(reading))

    def _content(self) -> str | None:
        for path in self._fields.contents()[:_MOST_CONTENTS]:
            reading = self._try(newest_changed(path, self._tampered))
            if reading and self._probe.shows_a_tamper(reading):
                self.after_tamper, self._tampered_reading = reading.failure, reading
                return path
        return None

    def _content_setting(self, path: str) -> Setting | None:
        is_whole = list(self._fields.columns) == [WHOLE_VALUE]
        if is_whole and "content" not in STORAGE_KINDS[self.source.layout.kind].required_keys:
            return None
        seen = "it holds the text" if self.source.is_readable else "no text can be seen in it"
        return Setting("content", path, f"{seen}; changing it changed the read")

    def _tampered(self, value: Any) -> Any:
        if self.source.is_readable:
            return self._probe.with_word_altered(value)
        return content.with_byte_flipped(value) or value

    def _order(self, rising: list[str]) -> Setting | None:
        """The `order` setting. None if reads follow the storage order."""
        own = self.source.positions[::2]
        stored_in_order = own == sorted(own)
        if stored_in_order and self._is_reordered(self._try(_records_swapped)):
            return None
        protected = []
        for path in rising[:_MOST_TRIED]:
            reading = self._try(_values_swapped(path))
            if self._is_reordered(reading):
                return Setting("order", path, "swapping two of its values reordered the read")
            if not reading or not self._probe.is_unmoved(reading):
                protected.append(path)
        # A server puts a row wherever it finds room, so that order may hold only by chance.
        is_steady = stored_in_order and not STORAGE_KINDS[self.source.layout.kind].server
        if likely := protected or ([] if is_steady else rising):
            return Setting(
                "order", likely[0], "it rises with each write; is it what reads sort by?"
            )
        return None

    def _is_reordered(self, reading: Reading | None) -> bool:
        served = self._probe.served(reading) if reading else []
        honest = self._probe.served(self._probe.honest)
        return served != honest and sorted(served) == sorted(honest)

    def _try(self, edit: Edit) -> Reading | None:
        reading = self._probe.read_after(self.source.layout, self.source.positions[::2], edit)
        if reading and reading.failure:
            self.failures.append(reading.failure)
        return reading


def place_settings(layout: Layout, grounds: str) -> list[Setting]:
    return [
        Setting("kind", layout.kind, "by the form of the stored data"),
        Setting("path", layout.path, grounds),
        Setting("table", layout.table, grounds),
        Setting("separator", layout.separator, "it stands between the records"),
    ]


def checked_seals(
    probe: Probe,
    digests: Sequence[str],
    after_tamper: Reading | None,
    read_after: Callable[[Edit], Reading | None],
) -> list[str]:
    """The digests that may be seals. A store that checks none has no seal to strip."""

    def is_checked(path: str) -> bool:
        reading = read_after(newest_changed(path, neighbours.successor))
        return bool(reading and not probe.is_unmoved(reading))

    # The probe hears no alarm, so it cannot tell what a store with alarms checks.
    if not after_tamper or probe.store.target.spec.alarms or not probe.serves_it(after_tamper):
        return list(digests)
    return list(digests) if any(map(is_checked, digests)) else []


def newest_changed(path: str, change: Callable[[Any], Any]) -> Edit:
    def edit(records: list[Entry]) -> Sequence[Entry]:
        *older, newest = records
        return [*older, with_value(newest, path, change(value_of(newest, path)))]

    return edit


def _records_swapped(records: list[Entry]) -> Sequence[Entry]:
    one, other, *rest = records
    return [moved(other, one, ()), moved(one, other, ()), *rest]


def _values_swapped(path: str) -> Edit:
    def edit(records: list[Entry]) -> Sequence[Entry]:
        one, other, *rest = records
        first, second = value_of(one, path), value_of(other, path)
        return [with_value(one, path, second), with_value(other, path, first), *rest]

    return edit


def _without(index: int) -> Edit:
    return lambda records: [None if record is records[index] else record for record in records]
