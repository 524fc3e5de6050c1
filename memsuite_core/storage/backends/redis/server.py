"""A throwaway Redis or Valkey. A copy of its data is each key's DUMP."""

import os
import secrets
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from redis import Redis, RedisError

from memsuite_core.storage.backends._host import (
    LOOPBACK,
    SECONDS_TO_ANSWER,
    Program,
    ServerHost,
    anyone_can_run,
)
from memsuite_core.store.server import Server, ServerKind
from memsuite_core.util.processes.workspace import Workspace

_PROGRAM = Program(
    names=("redis-server", "valkey-server"),
    conda_package="redis-server",
    if_missing=(
        "this target needs Redis, and neither `redis-server` nor `valkey-server` is on PATH. "
        "Install one with `memsuite install --servers TARGET`, `apt-get install redis-server` "
        "or `micromamba install -c conda-forge redis-server`."
    ),
)


class _Key(NamedTuple):
    database: int
    name: bytes
    milliseconds_left: int
    """Counted from each restore, so that a late trial finds what an early one did. 0: for ever."""
    dump: bytes


class RedisServer(Server):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._password = secrets.token_hex(24)
        self._host: ServerHost | None = None
        self._clients: dict[int, Any] = {}
        self._port = 0

    def start(self, extensions: Sequence[str] = ()) -> None:
        program = _PROGRAM.find()
        as_nobody = os.geteuid() == 0 and anyone_can_run(program)
        host = self._host = ServerHost(self._workspace, "Redis", as_nobody)
        settings = f'bind {LOOPBACK}\nrequirepass {self._password}\nsave ""\nappendonly no\n'
        file = host.write("redis.conf", settings)
        self._port = host.serve(
            lambda port: [program, file, "--port", str(port), "--dir", host.folder],
            "Ready to accept connections",
            signal.SIGKILL,
        )
        self.url = self._url(0)

    def copy(self) -> list[_Key]:
        with self._client(0) as client:
            databases = [int(name.removeprefix("db")) for name in client.info("keyspace")]
        return [key for database in databases for key in self._keys(database)]

    def restore(self, copy: object) -> None:
        assert isinstance(copy, list)
        self.clear()
        for database in {key.database for key in copy}:
            with self._client(database) as client:
                batch = client.pipeline(transaction=False)
                for key in copy:
                    if key.database == database:
                        batch.restore(key.name, key.milliseconds_left, key.dump)
                batch.execute()

    def clear(self) -> None:
        with self._client(0) as client:
            client.flushall()

    def stop(self) -> None:
        while self._clients:
            with suppress(RedisError):
                self._clients.popitem()[1].close()
        if self._host:
            self._host.stop()

    def _url(self, database: int) -> str:
        return f"redis://:{self._password}@{LOOPBACK}:{self._port}/{database}"

    def _keys(self, database: int) -> list[_Key]:
        with self._client(database) as client:
            names, batch = client.keys(), client.pipeline()
            for name in names:
                batch.pttl(name).dump(name)
            replies = batch.execute()
        return [
            _Key(database, name, max(left, 0), dump)
            for name, left, dump in zip(names, replies[::2], replies[1::2], strict=True)
            if dump is not None and left != 0
        ]

    @contextmanager
    def _client(self, database: int) -> Iterator[Any]:
        assert self._host
        if database not in self._clients:
            url = self._url(database)
            self._clients[database] = Redis.from_url(url, socket_timeout=SECONDS_TO_ANSWER)
        try:
            yield self._clients[database]
        except RedisError as error:
            raise self._host.broke(str(error).rstrip(".")) from None


KIND = ServerKind(
    title="Redis",
    new=RedisServer,
    debian_package="redis-server",
    to_fetch=_PROGRAM.to_fetch,
)
