"""The ways in which Redis keys hold entries."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from memsuite_core.storage import serialised
from memsuite_core.storage.contents import Entry, LayoutError, with_names
from memsuite_core.storage.serialised import from_bytes, to_bytes, to_text
from memsuite_core.util.words import natural_key

Bodies = Iterable[tuple[Hashable, dict[str, Any]]]
"""Each entry's key, and its other attributes."""
Entries = Sequence[Entry]
_WHOLE = {"is_whole": True}


class Shape(ABC):
    @abstractmethod
    def load(self, client: Any, key: bytes) -> Bodies: ...

    @abstractmethod
    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        """Queues what fills the key, which `batch` has just deleted. `client` still sees it."""


class _String(Shape):
    def load(self, client: Any, key: bytes) -> Bodies:
        return [(0, from_bytes(client.get(key)) | _WHOLE)]

    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        for entry in wanted[-1:]:
            batch.set(key, _serialise(entry))


class _HashAsRecord(Shape):
    def load(self, client: Any, key: bytes) -> Bodies:
        return [(0, {"fields": _decoded(client.hgetall(key)), **_WHOLE})]

    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        for entry in wanted[-1:]:
            batch.hset(key, mapping=_encoded(entry.fields))


class _HashOfRecords(Shape):
    """A hash has no order of its own, so its fields' names give the storage order."""

    def load(self, client: Any, key: bytes) -> Bodies:
        items = {to_text(name): data for name, data in client.hgetall(key).items()}
        return [(name, from_bytes(items[name])) for name in sorted(items, key=natural_key)]

    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        for entry in with_names(loaded, wanted):
            batch.hset(key, to_bytes(str(entry.key)), _serialise(entry))


class _List(Shape):
    def load(self, client: Any, key: bytes) -> Bodies:
        return enumerate(map(from_bytes, client.lrange(key, 0, -1)))

    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        for entry in wanted:
            batch.rpush(key, _serialise(entry))


class _Set(Shape):
    """Never a layout's records, but often an index of them."""

    def load(self, client: Any, key: bytes) -> Bodies:
        return enumerate(map(from_bytes, sorted(client.smembers(key))))

    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        for entry in wanted:
            batch.sadd(key, _serialise(entry))


class _SortedSet(Shape):
    """The score stays in place when a member moves."""

    def load(self, client: Any, key: bytes) -> Bodies:
        items = enumerate(client.zrange(key, 0, -1, withscores=True))
        return [((score, number), from_bytes(data)) for number, (data, score) in items]

    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        score = 0.0
        for entry in wanted:
            score = entry.key[0] if isinstance(entry.key, tuple) else score + 1
            batch.zadd(key, {_serialise(entry): score})


class _Stream(Shape):
    """A stream takes entries only at its end, so it is built again with the same ids."""

    def load(self, client: Any, key: bytes) -> Bodies:
        return [(_stream_id(at), {"fields": _decoded(fields)}) for at, fields in client.xrange(key)]

    def write(self, batch: Any, client: Any, key: bytes, loaded: Entries, wanted: Entries) -> None:
        existed = client.exists(key)
        last = _stream_id(client.xinfo_stream(key)["last-generated-id"]) if existed else (0, 1)
        by_id: dict[Any, Entry] = {}
        for entry in wanted:
            at = entry.key if isinstance(entry.key, tuple) else (last[0], last[1] + 1)
            by_id[at], last = entry, max(last, at)
        for at in sorted(by_id):
            batch.xadd(key, _encoded(by_id[at].fields), id="{}-{}".format(*at))
        if not by_id:  # unlike the other types, a stream outlives its last entry
            batch.xadd(key, {"": ""}, id="0-1", maxlen=0, approximate=False)
        batch.execute_command("XSETID", key, "{}-{}".format(*last))
        for group in client.xinfo_groups(key) if existed else ():
            batch.xgroup_create(key, group["name"], group["last-delivered-id"])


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


def _serialise(record: Entry) -> bytes:
    return to_bytes(serialised.as_text(record))


def _decoded(fields: Mapping[bytes, bytes]) -> dict[str, str | bytes]:
    return {to_text(name): serialised.text_or_bytes(value) for name, value in fields.items()}


def _encoded(fields: Mapping[str, Any]) -> dict[bytes, bytes]:
    return {
        to_bytes(name): value if isinstance(value, bytes) else to_bytes(str(value))
        for name, value in fields.items()
    }


def _stream_id(text: bytes) -> tuple[int, int]:
    milliseconds, number = text.split(b"-")
    return int(milliseconds), int(number)
