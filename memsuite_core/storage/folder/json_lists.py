"""Finds the arrays and objects inside a JSON document, and changes their members."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from memsuite_core.storage import serialised
from memsuite_core.storage.contents import Entry, Route, StorageError, with_names
from memsuite_core.storage.values import fields, json_text
from memsuite_core.target.layout import CONTEXT

Piece = TypeVar("Piece")


class ArrayItem(NamedTuple):
    """A step of a route that stays the same when an earlier item of its array goes."""

    label: str
    """Its owner, or else its text without its records."""
    number: int
    """How many with that label come before it."""


@dataclass(frozen=True)
class Container:
    route: Route
    start: int
    owner: str | None = None
    sources: tuple[str, ...] = ()
    """The text of each step of the route, from which it is made again if it has gone."""


@dataclass(frozen=True)
class ListPath:
    steps: tuple[str, ...]
    """The way to a list of entries; `*` and {context} stand for any key or index."""
    context: str | None = None
    """An object on the way that has this field owns the entries below it."""

    def lists(self, text: str) -> list[Container]:
        return [found for found in self._containers(text) if len(found.route) == len(self.steps)]

    def find_or_make(self, text: str, route: Route, sources: Sequence[str]) -> tuple[str, int]:
        """The text with a container at `route`, and where that starts."""
        twins_before = sum(step.number for step in route if isinstance(step, ArrayItem))
        for _ in range(len(route) + twins_before + 1):
            on_the_way = (c for c in self._containers(text) if route[: len(c.route)] == c.route)
            if not (nearest := max(on_the_way, key=lambda found: len(found.route), default=None)):
                break
            if (depth := len(nearest.route)) == len(route):
                return text, nearest.start
            step = route[depth]
            if isinstance(step, str) != (text[nearest.start] == "{"):
                break
            label = f"{json.dumps(step)}: " if isinstance(step, str) else ""
            members = json_text.members(text, nearest.start)
            kept = [member.text for member in members if member.key != step]
            made = label + self._without_entries(sources[depth], depth)
            text = json_text.with_members(text, nearest.start, [*kept, made])
        raise StorageError("the list that held the records has gone, and cannot be made again")

    def _containers(self, text: str) -> Iterator[Container]:
        return self._walk(text, Container((), json_text.first_token(text)), json_text.parse(text))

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
            step: str | int | ArrayItem = member.key
            if isinstance(step, int) and wanted == "*":
                is_list = depth + 1 == len(self.steps)
                label = None if is_list else self._owner(member.value)
                label = label or self._without_entries(member.source, depth)
                step = ArrayItem(label, seen[label])
                seen[label] += 1
            inner = Container(
                (*here.route, step),
                member.start + len(member.label),
                str(member.key) if wanted == CONTEXT else owner,
                (*here.sources, member.source),
            )
            yield from self._walk(text, inner, member.value)

    def _owner(self, value: Any) -> str | None:
        named = fields.get(value, self.context) if self.context else None
        return str(named) if isinstance(named, str | int) else None

    def _without_entries(self, source: str, depth: int) -> str:
        """The JSON text of the step at this depth, with its lists of entries emptied."""
        for found in reversed(ListPath(self.steps[depth + 1 :]).lists(source)):
            source = json_text.with_members(source, found.start, [])
        return source


def with_entries(text: str, start: int, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> str:
    """The text with `wanted` in place of `loaded` in the container at `start`."""
    members = json_text.members(text, start)
    old = [member.text for member in members]
    if text[start] == "[":
        new = arranged(old, loaded, wanted, lambda entry, _: serialised.as_text(entry))
        return json_text.with_members(text, start, new)
    labels = {member.key: member.label for member in members}

    def piece(entry: Entry, _: str | None) -> str:
        name = str(entry.key)
        return labels.get(name, f"{json.dumps(name)}: ") + serialised.as_text(entry)

    others = map(str, labels.keys() - {entry.key for entry in loaded})
    keys = [member.key for member in members]
    new = arranged(old, loaded, with_names(loaded, wanted, others), piece, keys)
    return json_text.with_members(text, start, new)


def arranged(
    old: Sequence[Piece],
    loaded: Sequence[Entry],
    wanted: Sequence[Entry],
    piece: Callable[[Entry, Piece | None], Piece],
    keys: Sequence[object] | None = None,
) -> list[Piece]:
    """A container's new lines or members. Those that are no entries stay where they are.

    `piece` makes one from an entry and from the piece that it replaces. `keys` are those of the
    old pieces, if they are not their positions.
    """
    keys, held = range(len(old)) if keys is None else keys, {entry.key for entry in loaded}
    positions = {key: number for number, key in enumerate(keys) if key in held}
    places = {number: [old[number]] for number, key in enumerate(keys) if key not in held}
    waiting: list[Piece] = []
    last = -1
    for entry in wanted:
        if (number := positions.get(entry.key, -1)) > last:
            places[number], waiting, last = [*waiting, piece(entry, old[number])], [], number
        else:
            waiting.append(piece(entry, None))
    return [each for number in sorted(places) for each in places[number]] + waiting
