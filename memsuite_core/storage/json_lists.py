"""The lists of records inside one JSON document, which `storage.table` points to."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memsuite_core.storage import serialised
from memsuite_core.storage.interface import Record, StorageError
from memsuite_core.storage.paths import CONTEXT
from memsuite_core.storage.values import fields, json_text, neighbours


@dataclass(frozen=True)
class Hop:
    """A container on the way to a list."""

    name: str | int | tuple[str, int]
    """Its key or index. The items that `*` finds in an array shift when one goes, so each of those
    is named by its owner, or else by its shell, and by how many like it come before."""
    source: str = field(compare=False, repr=False)
    """Its text, from which it is made again if it has gone."""


Route = tuple[Hop, ...]


@dataclass(frozen=True)
class Container:
    """An array or an object. At the end of a whole route, its members are records."""

    route: Route
    start: int
    owner: str | None


@dataclass(frozen=True)
class ListPath:
    steps: tuple[str, ...]
    """The way to a list; `*` and {context} stand for any key or index."""
    context: str | None = None
    """An object on the way that has this field owns the records below it."""

    def lists(self, text: str) -> list[Container]:
        return [found for found in self._containers(text) if len(found.route) == len(self.steps)]

    def with_records(self, text: str, route: Route, records: Sequence[Record]) -> str:
        """`text` with exactly these records in the list at `route`, made again if it has gone."""
        twins_before = sum(step.name[1] for step in route if isinstance(step.name, tuple))
        for _ in range(len(route) + twins_before + 1):
            on_the_way = (c for c in self._containers(text) if route[: len(c.route)] == c.route)
            nearest = max(on_the_way, key=lambda found: len(found.route), default=None)
            if not nearest:
                break
            if (depth := len(nearest.route)) == len(route):
                return _with_members(text, nearest.start, records)
            if isinstance(route[depth].name, str) != (text[nearest.start] == "{"):
                break
            text = self._with_step(text, nearest.start, route[depth], depth)
        raise StorageError("the list that held the records has gone, and cannot be made again")

    def _containers(self, text: str) -> Iterator[Container]:
        root = Container((), json_text.first_token(text), None)
        return self._walk(text, root, json_text.parse(text))

    def _walk(self, text: str, here: Container, value: Any) -> Iterator[Container]:
        if not isinstance(value, dict | list):
            return
        yield here
        if (depth := len(here.route)) == len(self.steps):
            return
        wanted, owner = self.steps[depth], self._owner(value) or here.owner
        seen = Counter[str]()
        for member in json_text.members(text, here.start):
            if wanted not in ("*", CONTEXT, str(member.key)):
                continue
            source = text[member.value_start : member.end]
            if isinstance(member.key, str) or wanted != "*":
                step = Hop(member.key, source)
            else:
                is_list = depth + 1 == len(self.steps)
                label = (not is_list and self._owner(member.value)) or self._shell(source, depth)
                step = Hop((label, seen[label]), source)
                seen[label] += 1
            inner_owner = str(member.key) if wanted == CONTEXT else owner
            inner = Container((*here.route, step), member.value_start, inner_owner)
            yield from self._walk(text, inner, member.value)

    def _owner(self, value: Any) -> str | None:
        named = fields.get(value, self.context) if self.context else None
        return str(named) if isinstance(named, str | int) else None

    def _shell(self, source: str, depth: int) -> str:
        """What the step at this depth leads to, without its records."""
        for found in reversed(ListPath(self.steps[depth + 1 :]).lists(source)):
            source = json_text.with_members(source, found.start, [])
        return source

    def _with_step(self, text: str, start: int, step: Hop, depth: int) -> str:
        label = f"{json.dumps(step.name)}: " if isinstance(step.name, str) else ""
        kept = [text[m.start : m.end] for m in json_text.members(text, start) if m.key != step.name]
        return json_text.with_members(text, start, [*kept, label + self._shell(step.source, depth)])


@dataclass(frozen=True)
class Place:
    file: str
    route: Route
    table: ListPath = field(compare=False, repr=False)


def records_in(text: str, found: Container, place: Place, owner: str | None) -> list[Record]:
    return [
        serialised.from_json(text[m.value_start : m.end], place, m.key, found.owner or owner)
        for m in json_text.members(text, found.start)
    ]


def with_names(records: Sequence[Record]) -> list[Record]:
    """Gives each new record the next free name after its neighbour's."""
    taken = {record.handle for record in records}
    named: list[Record] = []
    for record in records:
        if record.handle is None:
            name = named[-1].handle if named else "0"
            while name in taken:
                name = neighbours.successor(name)
            taken.add(name)
            record = replace(record, handle=name)
        named.append(record)
    return named


def _with_members(text: str, start: int, records: Sequence[Record]) -> str:
    if text[start] == "[":
        return json_text.with_members(text, start, list(map(serialised.as_text, records)))
    labels = {m.key: text[m.start : m.value_start] for m in json_text.members(text, start)}
    texts = [
        labels.get(key, f"{json.dumps(key)}: ") + serialised.as_text(record)
        for record in with_names(records)
        for key in [str(record.handle)]
    ]
    return json_text.with_members(text, start, texts)
