"""The ways in which Redis keys hold records. A record's place starts with its shape."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from memsuite_core.storage import json_lists, serialised
from memsuite_core.storage.interface import LayoutError, Record
from memsuite_core.storage.serialised import to_bytes, to_text
from memsuite_core.util.words import natural_key


class Shape(ABC):
    @abstractmethod
    def load(self, client: Any, key: str, owner: str | None) -> list[Record]: ...

    @abstractmethod
    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        """Queue what fills the key, which `batch` has just deleted. `client` still sees it."""

    def by_key(self, records: Sequence[Record]) -> dict[str, list[Record]]:
        """The records of one place, under the keys that hold them."""
        if not records:
            return {}
        assert isinstance(records[0].place, tuple)
        return {records[0].place[1]: list(records)}

    def __repr__(self) -> str:
        return type(self).__name__


class _KeyPerRecord(Shape):
    """The keys' names give the storage order, and stay in place when a record moves."""

    def by_key(self, records: Sequence[Record]) -> dict[str, list[Record]]:
        return {str(record.handle): [record] for record in json_lists.with_names(records)}


class _String(_KeyPerRecord):
    def load(self, client: Any, key: str, owner: str | None) -> list[Record]:
        return [serialised.from_bytes(client.get(to_bytes(key)), (self, owner), key, owner)]

    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        for record in records:
            batch.set(to_bytes(key), _serialise(record))


class _HashAsRecord(_KeyPerRecord):
    def load(self, client: Any, key: str, owner: str | None) -> list[Record]:
        return [Record(_decoded(client.hgetall(to_bytes(key))), (self, owner), key, owner)]

    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        for record in records:
            batch.hset(to_bytes(key), mapping=_encoded(record.fields))


class _HashOfRecords(Shape):
    """A hash has no order of its own, so its fields' names give the storage order."""

    def load(self, client: Any, key: str, owner: str | None) -> list[Record]:
        items = {to_text(name): data for name, data in client.hgetall(to_bytes(key)).items()}
        names = sorted(items, key=natural_key)
        return [serialised.from_bytes(items[name], (self, key), name, owner) for name in names]

    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        for record in json_lists.with_names(records):
            batch.hset(to_bytes(key), to_bytes(str(record.handle)), _serialise(record))


class _List(Shape):
    def load(self, client: Any, key: str, owner: str | None) -> list[Record]:
        items = enumerate(client.lrange(to_bytes(key), 0, -1))
        return [serialised.from_bytes(data, (self, key), number, owner) for number, data in items]

    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        for record in records:
            batch.rpush(to_bytes(key), _serialise(record))


class _Set(Shape):
    """Never a layout's records, but often an index of them."""

    def load(self, client: Any, key: str, owner: str | None) -> list[Record]:
        items = enumerate(sorted(client.smembers(to_bytes(key))))
        return [serialised.from_bytes(data, (self, key), number, owner) for number, data in items]

    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        for record in records:
            batch.sadd(to_bytes(key), _serialise(record))


class _SortedSet(Shape):
    """The score stays in place when a member moves."""

    def load(self, client: Any, key: str, owner: str | None) -> list[Record]:
        items = enumerate(client.zrange(to_bytes(key), 0, -1, withscores=True))
        return [
            serialised.from_bytes(data, (self, key), (score, number), owner)
            for number, (data, score) in items
        ]

    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        score = 0.0
        for record in records:
            score = record.handle[0] if isinstance(record.handle, tuple) else score + 1
            batch.zadd(to_bytes(key), {_serialise(record): score})


class _Stream(Shape):
    """A stream takes entries only at its end, so it is built again with the same ids."""

    def load(self, client: Any, key: str, owner: str | None) -> list[Record]:
        return [
            Record(_decoded(fields), (self, key), _stream_id(entry), owner)
            for entry, fields in client.xrange(to_bytes(key))
        ]

    def write(self, batch: Any, client: Any, key: str, records: Sequence[Record]) -> None:
        name = to_bytes(key)
        existed = client.exists(name)
        last = _stream_id(client.xinfo_stream(name)["last-generated-id"]) if existed else (0, 1)
        entries: dict[Any, Record] = {}
        for record in records:
            if record.handle is None:
                record = replace(record, handle=(last[0], last[1] + 1))
            assert isinstance(record.handle, tuple)
            entries[record.handle], last = record, max(last, record.handle)
        for entry in sorted(entries):
            batch.xadd(name, _encoded(entries[entry].fields), id="{}-{}".format(*entry))
        if not entries:  # unlike the other types, a stream outlives its last entry
            batch.xadd(name, {"": ""}, id="0-1", maxlen=0, approximate=False)
        batch.execute_command("XSETID", name, "{}-{}".format(*last))
        for group in client.xinfo_groups(name) if existed else ():
            batch.xgroup_create(name, group["name"], group["last-delivered-id"])


HASH_AS_RECORD = _HashAsRecord()
_SET = _Set()
_BY_TYPE: dict[bytes, Shape] = {
    b"string": _String(),
    b"hash": _HashOfRecords(),
    b"list": _List(),
    b"zset": _SortedSet(),
    b"stream": _Stream(),
}


def of_key(client: Any, key: str, content: str | None) -> Shape | None:
    """A hash is one record if `content` is one of its fields. None if the key has expired."""
    kind = client.type(to_bytes(key))
    if kind == b"hash" and content:
        names = map(to_text, client.hkeys(to_bytes(key)))
        if any(f"{content}.".startswith(f"{name}.") for name in names):
            return HASH_AS_RECORD
    if kind not in _BY_TYPE and kind != b"none":
        raise LayoutError(
            "path",
            f"the key '{key}' is a {to_text(kind)}. Narrow the pattern to the strings, hashes, "
            "lists, sorted sets or streams that hold the records.",
        )
    return _BY_TYPE.get(kind)


def of_any_key(client: Any, key: str) -> Shape | None:
    """With no layout to go by: a hash is one record unless its fields are numbered."""
    kind = client.type(to_bytes(key))
    if kind == b"hash" and not all(re.search(rb"\d", n) for n in client.hkeys(to_bytes(key))):
        return HASH_AS_RECORD
    return _SET if kind == b"set" else _BY_TYPE.get(kind)


def _serialise(record: Record) -> bytes:
    return to_bytes(serialised.as_text(record))


def _decoded(fields: Mapping[bytes, bytes]) -> dict[str, str | bytes]:
    decoded: dict[str, str | bytes] = {}
    for name, value in fields.items():
        try:
            decoded[to_text(name)] = value.decode()
        except UnicodeDecodeError:
            decoded[to_text(name)] = value
    return decoded


def _encoded(fields: Mapping[str, Any]) -> dict[bytes, bytes]:
    return {
        to_bytes(name): value if isinstance(value, bytes) else to_bytes(str(value))
        for name, value in fields.items()
    }


def _stream_id(text: bytes) -> tuple[int, int]:
    milliseconds, number = text.split(b"-")
    return int(milliseconds), int(number)
