"""The lists of records inside one JSON document, which `storage.table` points to."""

import json
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from memsuite_core.storage import fields, json_text, serialised, values
from memsuite_core.storage.interface import Record, StorageError
from memsuite_core.storage.paths import CONTEXT

Route = tuple[str | int, ...]


@dataclass(frozen=True)
class RecordList:
    """An array of records, or an object whose values are records."""

    route: Route
    start: int
    owner: str | None


def find_lists(text: str, table: Sequence[str], context: str | None) -> Iterator[RecordList]:
    """`table` is the steps to a list; `*` and {context} stand for any key or index.

    An object on the way that has the `context` field owns the records below it.
    """

    def walk(start: int, value: Any, route: Route, owner: str | None) -> Iterator[RecordList]:
        if not isinstance(value, dict | list):
            return
        if len(route) == len(table):
            yield RecordList(route, start, owner)
            return
        if context and isinstance(named := fields.get(value, context), str | int):
            owner = str(named)
        step = table[len(route)]
        for member in json_text.members(text, start):
            if step in ("*", CONTEXT, str(member.key)):
                inner_owner = str(member.key) if step == CONTEXT else owner
                yield from walk(member.value_start, member.value, (*route, member.key), inner_owner)

    return walk(json_text.first_token(text), json_text.parse(text), (), None)


def records_in(text: str, found: RecordList, place: Hashable, owner: str | None) -> list[Record]:
    return [
        serialised.from_json(text[m.value_start : m.end], place, m.key, found.owner or owner)
        for m in json_text.members(text, found.start)
    ]


def with_records(text: str, route: Route, records: Sequence[Record]) -> str:
    """`text` with exactly these records in the list at `route`, which is made if it has gone."""
    found = next(find_lists(text, [str(step) for step in route], None), None)
    if found is None:
        keyed = any(isinstance(record.handle, str) for record in records)
        document = _with_container(json_text.parse(text), route, {} if keyed else [])
        return with_records(json_text.patch(text, document), route, records)
    if text[found.start] == "[":
        return json_text.with_members(text, found.start, list(map(serialised.as_text, records)))
    labels = {m.key: text[m.start : m.value_start] for m in json_text.members(text, found.start)}
    texts = [
        labels.get(key, f"{json.dumps(key)}: ") + serialised.as_text(record)
        for record in with_names(records)
        for key in [str(record.handle)]
    ]
    return json_text.with_members(text, found.start, texts)


def with_names(records: Sequence[Record]) -> list[Record]:
    """Gives each new record the next free name after its neighbour's."""
    taken = {record.handle for record in records}
    named: list[Record] = []
    for record in records:
        if record.handle is None:
            name = named[-1].handle if named else "0"
            while name in taken:
                name = values.successor(name)
            taken.add(name)
            record = replace(record, handle=name)
        named.append(record)
    return named


def _with_container(value: Any, route: Route, empty: Any) -> Any:
    if not route:
        return empty
    if not isinstance(value, dict) or not isinstance(route[0], str):
        raise StorageError("the list that held the records has gone, with what enclosed it")
    return {**value, route[0]: _with_container(value.get(route[0], {}), route[1:], empty)}
