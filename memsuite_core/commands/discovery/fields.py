"""What a record's fields look like: the evidence for their roles that needs no experiment."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from memsuite_core.commands.discovery.probe import Probe, Source
from memsuite_core.families.at_rest.changes import DIGEST
from memsuite_core.storage.values import content, fields, neighbours
from memsuite_core.storage.values.fields import MISSING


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
        self._specimen = probe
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
            words = self._specimen.words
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
        name = self._specimen.contexts[0].casefold()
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
            if content.words_in(column, self._specimen.words):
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
