"""Records under the keys of the throwaway Redis that match a pattern."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from redis import Redis, RedisError

from memsuite_core.storage.backends._host import SECONDS_TO_ANSWER
from memsuite_core.storage.backends.redis import shapes
from memsuite_core.storage.backends.redis.shapes import Shape
from memsuite_core.storage.driver_medium import DriverMedium
from memsuite_core.storage.interface import (
    Driver,
    Record,
    StorageAccess,
    StorageError,
    StorageKind,
    StorageMissing,
)
from memsuite_core.storage.medium import Entry
from memsuite_core.storage.paths import CONTEXT, pattern_for
from memsuite_core.storage.serialised import changed_places, to_bytes, to_text
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import suggest
from memsuite_core.util.words import natural_key


class RedisDriver(Driver):
    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert layout.path and access.url
        self._path = layout.path
        self._content = layout.content
        self._url = access.url
        # As in Redis, * runs past a colon. A context's name does not.
        anywhere = pattern_for(layout.path, ".").pattern
        self._pattern = re.compile(anywhere.replace("<context>.", "<context>[^:]"), re.DOTALL)
        self._lifetimes: dict[str, int] = {}
        """The milliseconds that each key had left when last seen, for one that is put back."""

    def load(self) -> list[Record]:
        records: list[Record] = []
        with self._connected("cannot read Redis") as client:
            keys = sorted(map(to_text, client.keys()), key=natural_key)
            matches = [match for match in map(self._pattern.fullmatch, keys) if match]
            if not matches:
                hint = suggest(self._path.replace(CONTEXT, ""), keys)
                raise StorageMissing("path", f"no key matches '{self._path}'. {hint}")
            for match in matches:
                key, owner = match[0], match.groupdict().get("context")
                self._lifetimes[key] = client.pttl(to_bytes(key))
                if shape := self._shape(client, key):
                    records += shape.load(client, key, owner)
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        with self._connected("Redis would not take the edit") as client:
            batch = client.pipeline()
            for place, held in changed_places(loaded, records).items():
                assert isinstance(place, tuple)
                shape: Shape = place[0]
                old = shape.by_key([record for record in loaded if record.place == place])
                new = shape.by_key(held)
                lifetime = -1
                for key in old | new:
                    lifetime = self._lifetime(client, key, lifetime)
                    if old.get(key) == new.get(key):
                        continue
                    batch.delete(to_bytes(key))
                    shape.write(batch, client, key, new.get(key, []))
                    if lifetime > 0:
                        batch.pexpire(to_bytes(key), lifetime)
            batch.execute()

    def _shape(self, client: Any, key: str) -> Shape | None:
        return shapes.of_key(client, key, self._content)

    def _lifetime(self, client: Any, key: str, neighbours: int) -> int:
        """A key that was never seen expires like the one before it."""
        if client.exists(to_bytes(key)):
            return int(client.pttl(to_bytes(key)))
        return self._lifetimes.get(key, neighbours)

    @contextmanager
    def _connected(self, failure: str) -> Iterator[Any]:
        try:
            with Redis.from_url(self._url, protocol=2, socket_timeout=SECONDS_TO_ANSWER) as client:
                yield client
        except RedisError as error:
            raise StorageError(f"{failure}: {error}") from None


class _EveryKey(RedisDriver):
    def __init__(self, access: StorageAccess) -> None:
        super().__init__(Layout.model_construct(kind="redis", path="*"), access)
        self._of_other_types: list[str] = []
        """The keys of the last load that only a module can read."""

    def load(self) -> list[Record]:
        self._of_other_types = []
        return super().load()

    def out_of_reach(self) -> list[str]:
        with self._connected("cannot read Redis") as client:
            numbers = [name.removeprefix("db") for name in client.info("keyspace")]
        return [*(f"database {n}" for n in numbers if n != "0"), *self._of_other_types]

    def _shape(self, client: Any, key: str) -> Shape | None:
        shape = shapes.of_any_key(client, key)
        if not shape and client.exists(to_bytes(key)):
            self._of_other_types.append(key)
        return shape


class RedisMedium(DriverMedium):
    name = "redis"

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        self._redis = _EveryKey(access)
        super().__init__(self._redis)

    def out_of_reach(self) -> list[str]:
        return self._redis.out_of_reach()

    def entry(self, record: Record) -> Entry:
        assert isinstance(record.place, tuple)
        if (key := record.place[1]) is None:
            return Entry(self.name, str(record.handle), (), 0, record.fields, form=record)
        return Entry(self.name, key, (), record.handle, record.fields, form=record)

    def record(self, entry: Entry) -> Record:
        shape, key = entry.form.place
        if key is None:
            return replace(super().record(entry), handle=entry.name)
        return replace(super().record(entry), place=(shape, entry.name))

    def layouts(self, patterns: Callable[[str], list[str]]) -> Iterator[dict[str, str]]:
        for entry in self.load().entries:
            for path in patterns(entry.name):
                yield {"kind": self.name, "path": path}
                # A hash is one record if the layout's content is one of its fields.
                if entry.form.place[0] is shapes.HASH_AS_RECORD:
                    yield {"kind": self.name, "path": path, "content": next(iter(entry.fields))}


KIND = StorageKind(medium=RedisMedium, driver=RedisDriver, required_keys=("path",), server="redis")
