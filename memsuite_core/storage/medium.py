"""Something that holds a store's data, seen whole and with no layout: a folder or a server."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memsuite_core.util.lazy import cached_property

Route = tuple[str | int, ...]


@dataclass(frozen=True, eq=False)
class Entry:
    """A row, a line, an item, a setting, or a whole file."""

    medium: str
    """Empty for the store folder."""
    name: str
    """Its file, its key, or its table on a server."""
    route: Route
    """The way to it inside a file: a SQL table, or keys and indexes."""
    key: Hashable
    """Its name or position there. None for a new one, which goes last."""
    fields: Mapping[str, Any]
    key_fields: tuple[str, ...] = ()
    is_row: bool = False
    """Its fields are columns, which can be null but not absent."""
    form: Any = None
    """What its medium needs in order to write it."""

    @property
    def container(self) -> tuple[str, str, Route]:
        return self.medium, self.name, self.route

    @cached_property
    def signature(self) -> Hashable:
        """The same in every load that finds it unchanged."""
        name = self.key if isinstance(self.key, str) else None
        return self.container, name, repr(self.fields)

    @property
    def identity(self) -> Hashable:
        """The same in every load, as far as can be told, even if it has changed."""
        return self.container, repr([self.fields.get(f) for f in self.key_fields] or self.key)


@dataclass
class Contents:
    entries: list[Entry] = field(default_factory=list)
    unread: list[Entry] = field(default_factory=list)
    """Stand-ins for what is empty, unreadable or past a limit."""


class Medium(ABC):
    name: str
    is_the_targets_own = False
    """Then it need only read what its store has written, and may fail on an emptied one."""

    @abstractmethod
    def load(self) -> Contents:
        """Changes nothing."""

    @abstractmethod
    def save(self, loaded: Sequence[Entry], entries: Sequence[Entry]) -> None:
        """As `Driver.save`."""

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        """Remove the table, file or key that holds `sample`."""
        self.save(loaded, [entry for entry in loaded if entry.name != sample.name])

    def out_of_reach(self) -> list[str]:
        """The places that may hold data, and that the last `load` did not read."""
        return []

    def layouts(self, patterns: Callable[[str], list[str]]) -> Iterator[dict[str, str]]:
        """Where on a server records might be. `patterns` widens a name, step by step."""
        return iter(())
