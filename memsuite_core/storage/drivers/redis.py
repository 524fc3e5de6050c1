"""Records under the keys of the throwaway Redis that match a pattern."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from redis import Redis, RedisError

from memsuite_core.errors import suggest
from memsuite_core.servers.host import SECONDS_TO_ANSWER
from memsuite_core.storage import redis_shapes
from memsuite_core.storage.interface import (
    Driver,
    Record,
    StorageAccess,
    StorageError,
    StorageKind,
    StorageMissing,
)
from memsuite_core.storage.paths import CONTEXT, pattern_for
from memsuite_core.storage.redis_shapes import Shape
from memsuite_core.storage.serialised import changed_places, to_bytes, to_text
from memsuite_core.target.layout import Layout
from memsuite_core.words import natural_key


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
                if shape := redis_shapes.of_key(client, key, self._content):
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


KIND = StorageKind(driver=RedisDriver, required_keys=("path",), server="redis")
