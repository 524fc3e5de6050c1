"""The one model of what a store keeps: entries. A layout's records are some of them."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from memsuite_core.storage.values import fields, neighbours
from memsuite_core.util.lazy import cached_property

WHOLE_VALUE = "value"
"""The one field of an entry that is not a JSON object or a table row."""

Route = tuple[Hashable, ...]
Group = TypeVar("Group")


class LayoutError(Exception):
    """The layout names something that the storage does not have."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class StorageMissing(LayoutError):
    """The file, table or key is absent: a mistake after seeding, but normal after a wipe."""


class StorageError(Exception):
    """The storage could not be read, or would not take an edit."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A row, a line, an item, a setting, or a whole file."""

    backend: str
    """Empty for the store folder."""
    name: str
    """Its file, its key, or its table on a server."""
    route: Route
    """The way to it inside a file: a SQL table, or JSON keys and indexes."""
    key: Hashable
    """Its name or position there. None for a new one."""
    fields: Mapping[str, Any]
    """The stored values. JSON in a text column stays text, and dotted paths reach into it."""
    key_fields: tuple[str, ...] = ()
    unique_fields: tuple[str, ...] = ()
    """Other fields in which no two entries may agree."""
    is_row: bool = False
    """Its fields are columns, which can be null but not absent."""
    is_whole: bool = False
    """It is all that its file or key holds."""
    owner: str | None = None
    """The context that its path or table names, where the layout has {context}."""
    source: str | None = None
    """The text that `fields` was parsed from, so that unchanged bytes can be kept."""
    form: Any = None
    """What else its backend needs in order to write it."""

    @property
    def container(self) -> tuple[str, str, Route]:
        return self.backend, self.name, self.route

    @property
    def collection(self) -> Hashable:
        """What it shares with its siblings: its container, or a whole file's folder."""
        return (posixpath.dirname(self.name), self.owner) if self.is_whole else self.container

    @cached_property
    def signature(self) -> Hashable:
        """A key that is equal in every load in which the entry is unchanged."""
        name = self.key if isinstance(self.key, str) else None
        return self.container, name, repr(self.fields)

    @property
    def identity(self) -> Hashable:
        """A key that is equal in every load, as far as can be told, even if the entry changed."""
        return self.container, repr([self.fields.get(f) for f in self.key_fields] or self.key)


@dataclass
class Contents:
    entries: list[Entry] = field(default_factory=list)
    unread: list[Entry] = field(default_factory=list)
    """Stand-ins for what is empty, unreadable or past a limit."""
    problems: list[str] = field(default_factory=list)
    """Why a place that may hold data was not read."""


def stand_in(backend: str, name: str) -> Entry:
    return Entry(backend, name, (), None, {WHOLE_VALUE: None})


def value_of(entry: Entry, path: str) -> Any:
    return fields.get(entry.fields, path)


def with_value(entry: Entry, path: str, value: Any) -> Entry:
    return replace(entry, fields=fields.put(entry.fields, path, value))


def moved(body: Entry, place: Entry, staying: Iterable[str]) -> Entry:
    """The body of one entry in the place of another, which keeps the fields `staying`."""
    entry = replace(place, fields=body.fields, source=body.source)
    for path in staying:
        entry = with_value(entry, path, value_of(place, path))
    return entry


def edited(
    loaded: Sequence[Entry],
    changed: Mapping[Entry, Entry],
    deleted: Iterable[Entry] = (),
    added: Sequence[Entry] = (),
    before: Entry | None = None,
) -> list[Entry]:
    """An added entry takes the place of a deleted one with its key, or goes last or `before`."""
    gone = set(deleted)
    freed = {(entry.container, entry.key): entry for entry in gone}
    heirs = {old: new for new in added if (old := freed.pop((new.container, new.key), None))}
    wanted = [heirs.get(e) or changed.get(e, e) for e in loaded if e not in gone or e in heirs]
    position, placed = wanted.index(before) if before else len(wanted), set(heirs.values())
    wanted[position:position] = [entry for entry in added if entry not in placed]
    return wanted


def changes(loaded: Sequence[Entry], wanted: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The entries that a save takes out, and those that it puts in."""
    before, after = set(loaded), set(wanted)
    return [e for e in loaded if e not in after], [e for e in wanted if e not in before]


def changed_groups(
    loaded: Sequence[Entry], wanted: Sequence[Entry], by: Callable[[Entry], Group]
) -> dict[Group, tuple[list[Entry], list[Entry]]]:
    """For each file, table or key that a save touches: all that it holds, before and after."""
    removed, added = changes(loaded, wanted)
    groups: dict[Group, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((loaded, wanted)):
        for entry in entries:
            groups[by(entry)][side].append(entry)
    return {by(entry): groups[by(entry)] for entry in removed + added}


def with_names(
    loaded: Sequence[Entry], wanted: Sequence[Entry], others: Iterable[str] = ()
) -> list[Entry]:
    """Where keys are names: a new entry with none, or with one that is taken, gets the next."""
    unchanged = set(loaded).intersection(wanted)
    used: set[Hashable] = {*others, *(entry.key for entry in unchanged)}
    taken = used | {entry.key for entry in wanted}
    named: list[Entry] = []
    for entry in wanted:
        if entry not in unchanged and (not isinstance(entry.key, str) or entry.key in used):
            name = str(named[-1].key if named else 0) if entry.key is None else str(entry.key)
            while name in taken:
                name = neighbours.successor(name)
            taken.add(name)
            entry = replace(entry, key=name)
        used.add(entry.key)
        named.append(entry)
    return named
