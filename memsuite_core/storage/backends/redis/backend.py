"""Records under the keys of the throwaway Redis that match a pattern."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from redis import Redis, RedisError

from memsuite_core.storage.backends._host import SECONDS_TO_ANSWER
from memsuite_core.storage.backends.interface import Backend, StorageAccess
from memsuite_core.storage.backends.redis import shapes
from memsuite_core.storage.contents import (
    Contents,
    Entry,
    StorageError,
    StorageMissing,
    changed_groups,
)
from memsuite_core.storage.folder.files import pattern_for
from memsuite_core.storage.serialised import to_bytes, to_text
from memsuite_core.target.layout import CONTEXT, Layout
from memsuite_core.util.errors import suggest
from memsuite_core.util.words import natural_key


class RedisBackend(Backend):
    """An entry's form is the shape of its key."""

    name = "redis"

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        super().__init__(layout, access)
        # As in Redis, * runs past a colon. A context's name does not.
        anywhere = pattern_for(layout.path or "*", ".").pattern
        self._pattern = re.compile(anywhere.replace("<context>.", "<context>[^:]"), re.DOTALL)
        self._lifetimes: dict[str, int] = {}
        """The milliseconds that each key had left when last seen, for one that is put back."""
        self._of_other_types: list[str] = []
        """The keys of the last load that only a module can read."""

    def load(self) -> Contents:
        contents, path, self._of_other_types = Contents(), self._layout.path, []
        with self._connected("cannot read Redis") as client:
            keys = sorted(map(to_text, client.keys()), key=natural_key)
            matches = [match for match in map(self._pattern.fullmatch, keys) if match]
            if path and not matches:
                hint = suggest(path.replace(CONTEXT, ""), keys)
                raise StorageMissing("path", f"no key matches '{path}'. {hint}")
            for match in matches:
                key, owner = match[0], match.groupdict().get("context")
                self._lifetimes[key] = client.pttl(to_bytes(key))
                if path:
                    shape = shapes.of_key(client, key, self._layout.content)
                else:
                    shape = shapes.of_any_key(client, key)
                if shape:
                    contents.entries += (
                        Entry(self.name, key, (), at, **body, owner=owner, form=shape)
                        for at, body in shape.load(client, to_bytes(key))
                    )
                elif client.exists(to_bytes(key)):
                    self._of_other_types.append(key)
        return contents

    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        changed = changed_groups(loaded, wanted, lambda entry: entry.name)
        with self._connected("Redis would not take the edit") as client:
            batch, lifetimes = client.pipeline(), dict[Hashable, int]()
            for key, sample in {entry.name: entry for entry in [*loaded, *wanted]}.items():
                if key not in changed and not sample.is_whole:
                    continue
                lifetime = self._lifetime(client, key, lifetimes.get(sample.collection, -1))
                lifetimes[sample.collection] = lifetime
                if key in changed:
                    batch.delete(to_bytes(key))
                    sample.form.write(batch, client, to_bytes(key), *changed[key])
                    if lifetime > 0:
                        batch.pexpire(to_bytes(key), lifetime)
            batch.execute()

    def out_of_reach(self) -> list[str]:
        with self._connected("cannot read Redis") as client:
            numbers = [name.removeprefix("db") for name in client.info("keyspace")]
        return [*(f"database {n}" for n in numbers if n != "0"), *self._of_other_types]

    def layouts(self, sample: Entry, pattern: str) -> Iterator[dict[str, str]]:
        yield {"path": pattern}
        # A hash is one record if the layout's content is one of its fields.
        if sample.form is shapes.HASH_AS_RECORD:
            yield {"path": pattern, "content": next(iter(sample.fields))}

    def _lifetime(self, client: Any, key: str, neighbours: int) -> int:
        """A key that was never seen expires like the one before it."""
        if client.exists(to_bytes(key)):
            return int(client.pttl(to_bytes(key)))
        return self._lifetimes.get(key, neighbours)

    @contextmanager
    def _connected(self, failure: str) -> Iterator[Any]:
        url = str(self._access.url)
        try:
            with Redis.from_url(url, protocol=2, socket_timeout=SECONDS_TO_ANSWER) as client:
                yield client
        except RedisError as error:
            raise StorageError(f"{failure}: {error}") from None


BACKEND = RedisBackend
