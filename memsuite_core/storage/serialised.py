"""Records that are stored as one piece of text or bytes: a line, a file, a list's item."""

from collections.abc import Hashable, Sequence
from typing import Any

from memsuite_core.storage.interface import WHOLE_VALUE, Record, changes
from memsuite_core.storage.values import json_text


def to_text(data: bytes) -> str:
    """Reversible with `to_bytes`, for any bytes."""
    return data.decode(errors="surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def from_json(text: str, place: Hashable, handle: Hashable, owner: str | None) -> Record:
    """An object's keys are its fields. Any other JSON value is the one field `value`."""
    value = json_text.parse(text)
    fields = value if isinstance(value, dict) else {WHOLE_VALUE: value}
    return Record(fields, place, handle, owner, source=text)


def from_bytes(data: bytes, place: Hashable, handle: Hashable, owner: str | None) -> Record:
    """As `from_json` for a JSON object; anything else is the field `value`, as text if it is."""
    if isinstance(json_text.parse_container(data.removeprefix(b"\xef\xbb\xbf")), dict):
        return from_json(data.decode(), place, handle, owner)
    try:
        return Record({WHOLE_VALUE: data.decode()}, place, handle, owner)
    except UnicodeDecodeError:
        return Record({WHOLE_VALUE: data}, place, handle, owner)


def as_text(record: Record) -> str:
    value: Any
    if record.source is None:
        value = record.fields[WHOLE_VALUE]
        return to_text(value) if isinstance(value, bytes) else str(value)
    is_object = record.source[json_text.first_token(record.source)] == "{"
    value = dict(record.fields) if is_object else record.fields[WHOLE_VALUE]
    return json_text.patch(record.source, value)


def changed_places(
    loaded: Sequence[Record], records: Sequence[Record]
) -> dict[Hashable, list[Record]]:
    """For each place that a save touches, all the records that it must then hold."""
    removed, added = changes(loaded, records)
    places: dict[Hashable, list[Record]] = {record.place: [] for record in removed + added}
    for record in records:
        if record.place in places:
            places[record.place].append(record)
    return places
