"""Reads all that a store keeps, whatever its layout names: each file, and its server.

The inventory, `storage: auto`, the search for an erased text and `--keep` all read through this.
"""

from collections.abc import Collection, Iterator
from pathlib import Path

from memsuite_core.storage.backends.interface import Backend, new_backend, storage_access
from memsuite_core.storage.backends.sqlite.backend import Sqlite
from memsuite_core.storage.backends.sqlite.sqlite_file import SIDE_FILES, is_sqlite
from memsuite_core.storage.contents import (
    WHOLE_VALUE,
    Contents,
    Entry,
    LayoutError,
    StorageError,
    stand_in,
)
from memsuite_core.storage.folder.files import StoreFiles, read_within_limit
from memsuite_core.storage.kinds import STORAGE_KINDS
from memsuite_core.store.folders import walk
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout
from memsuite_core.util import limits
from memsuite_core.util.words import natural_key


def file_names(folder: Path) -> list[str]:
    found = (entry.path for entry in walk(folder) if entry.is_file(follow_symlinks=False))
    return sorted((path.removeprefix(f"{folder}/") for path in found), key=natural_key)


def main_file(name: str, names: Collection[str]) -> str:
    """SQLite's log and journal are read with their database, and so go by its name."""
    database = name.rpartition("-")[0]
    return database if name.endswith(SIDE_FILES) and database in names else name


def read_file(folder: Path, name: str, in_full: bool = False) -> Contents:
    """A database's rows, or one whole entry with any other file's bytes.

    A search needs the file `in_full`. Otherwise the limits of a walk apply, and a file that
    could not be edited, such as a hard link, is not read.
    """
    files, path = StoreFiles(folder, "**/*"), folder / name
    try:
        if is_sqlite(path):
            return Sqlite().contents(files, name, -1 if in_full else limits.WALK_ROWS)
        if not in_full and path.stat().st_size > limits.WALK_FILE_BYTES:
            return Contents(unread=[stand_in("", name)])
        data = read_within_limit(path if in_full else files.path(name), name)
        return Contents([Entry("", name, (), None, {WHOLE_VALUE: data}, is_whole=True)])
    except (StorageError, LayoutError, OSError) as error:
        return Contents(unread=[stand_in("", name)], problems=[str(error)])


def other_backends(store: Store) -> Iterator[Backend]:
    """The backends for all that is not a file: the store's server, and the target's driver."""
    layout = store.target.spec.storage
    for name in dict.fromkeys([store.target.server_kind, layout.kind if layout else None]):
        if name in STORAGE_KINDS:
            backend = new_backend(Layout.model_construct(kind=name), storage_access(store))
            if backend.name:
                yield backend


def read_backend(backend: Backend) -> Contents:
    try:
        contents = backend.load()
        if places := backend.out_of_reach():
            listed = ", ".join(places[:5])
            contents.problems.append(f"memsuite does not read the server's {listed}")
    except (StorageError, LayoutError) as error:
        return Contents(problems=[str(error)])
    return contents
