"""A record in each file or, with `separator`, several in one."""

import posixpath
from collections.abc import Sequence

from memsuite_core.storage import json_lists, serialised
from memsuite_core.storage.interface import Driver, Record, StorageAccess, StorageKind, changes
from memsuite_core.storage.paths import StoreFiles
from memsuite_core.target.layout import Layout


class FilePerRecord(Driver):
    """The files' names give the storage order, and stay in place when a record moves."""

    def __init__(self, files: StoreFiles) -> None:
        self._files = files

    def load(self) -> list[Record]:
        return [
            serialised.from_bytes(
                self._files.read(file), (posixpath.dirname(file), owner), file, owner
            )
            for file, owner in self._files.matches()
        ]

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        removed, added = changes(loaded, records)
        to_write = set(added)
        kept = set()
        for held in serialised.changed_places(loaded, records).values():
            for record, named in zip(held, json_lists.with_names(held), strict=True):
                kept.add(named.handle)
                if record in to_write:
                    data = serialised.to_bytes(serialised.as_text(record))
                    self._files.write(str(named.handle), data)
        for record in removed:
            if record.handle not in kept:
                self._files.path(str(record.handle)).unlink()


class SeparatedRecords(Driver):
    def __init__(self, files: StoreFiles, separator: str) -> None:
        self._files = files
        self._separator = separator.encode()

    def load(self) -> list[Record]:
        return [
            serialised.from_bytes(part, file, number, owner)
            for file, owner in self._files.matches()
            for number, part in enumerate(self._split(file)[0])
        ]

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        for file, held in serialised.changed_places(loaded, records).items():
            parts = [serialised.to_bytes(serialised.as_text(record)) for record in held]
            ending = self._split(str(file))[1] if parts else b""
            self._files.write(str(file), self._separator.join(parts) + ending)

    def _split(self, file: str) -> tuple[list[bytes], bytes]:
        """The records, and the separator or newline that ends the file."""
        data = self._files.read(file)
        ending = next(end for end in (self._separator, b"\n", b"") if data.endswith(end))
        body = data.removesuffix(ending)
        return (body.split(self._separator) if body else []), ending


def _driver(layout: Layout, access: StorageAccess) -> Driver:
    assert layout.path
    files = StoreFiles(access.folder, layout.path)
    return SeparatedRecords(files, layout.separator) if layout.separator else FilePerRecord(files)


KIND = StorageKind(title="files", driver=_driver, required_keys=("path",), own_keys=("separator",))
