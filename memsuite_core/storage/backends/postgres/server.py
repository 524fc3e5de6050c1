"""A throwaway PostgreSQL. A copy of its data is a template database that takes no connection."""

import os
import secrets
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from pg8000.native import Connection, Error

from memsuite_core.storage.backends._host import LOOPBACK, SECONDS_TO_ANSWER, ServerHost
from memsuite_core.storage.backends._sql import quoted
from memsuite_core.storage.backends.postgres.client import connect, error_text
from memsuite_core.storage.backends.postgres.programs import (
    USER,
    find_programs,
    make_cluster,
    missing_extension,
    to_fetch,
)
from memsuite_core.store.server import Server, ServerKind
from memsuite_core.util.processes.workspace import Workspace

_DATABASE = "store"
_EMPTY = {_DATABASE: "template0"}
_FIRST_WITH_STRATEGY = 15
_SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "timezone": "UTC",
    # The data is thrown away, so nothing needs to survive a crash.
    "fsync": "off",
    "synchronous_commit": "off",
    "full_page_writes": "off",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "autovacuum": "off",
    "jit": "off",
    "log_checkpoints": "off",
    "shared_buffers": "16MB",  # dropping a database scans them all
    "dynamic_shared_memory_type": "mmap",  # in the data folder, not in /dev/shm
}


class PostgresServer(Server):
    def __init__(self, workspace: Workspace, *, syncs: bool = False) -> None:
        """With `syncs`, a commit waits for the disk, as a benchmark needs it to."""
        self._settings = _SETTINGS | ({"fsync": "on", "synchronous_commit": "on"} if syncs else {})
        self._host = ServerHost(workspace, "PostgreSQL", as_nobody=os.geteuid() == 0)
        self._password = secrets.token_hex(24)
        self._admin: Connection | None = None
        self._copy_numbers = count(1)
        self._strategy = ""
        self._port = 0

    def start(self, extensions: Sequence[str] = ()) -> None:
        programs = find_programs(extensions)
        data = make_cluster(self._host, programs, self._password)
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        self._port = self._host.serve(
            lambda port: [programs / "postgres", "-D", data, "-p", str(port), *settings],
            "ready to accept connections",
            signal.SIGQUIT,  # at once, but unlike SIGKILL it frees the shared memory
        )
        self.url = self._url(_DATABASE)
        available = self._column("SELECT name FROM pg_available_extensions")
        if missing := [name for name in extensions if name not in available]:
            raise missing_extension(missing[0], programs)
        if int(self._column("SHOW server_version_num")[0]) // 10_000 >= _FIRST_WITH_STRATEGY:
            self._strategy = "STRATEGY FILE_COPY"
        self.clear()

    def copy(self) -> dict[str, str]:
        """The name of each database's template."""
        self._end_connections()
        templates = {name: f"memsuite_copy_{next(self._copy_numbers)}" for name in self._live()}
        for name, template in templates.items():
            self._clone(name, template, "ALLOW_CONNECTIONS false")
        return templates

    def restore(self, copy: object) -> None:
        assert isinstance(copy, dict)
        self._end_connections()
        for name in self._live():
            self._column(f"DROP DATABASE {quoted(name)}")
        for name, template in copy.items():
            self._clone(template, name)

    def discard(self, copy: object) -> None:
        assert isinstance(copy, dict)
        for template in copy.values():
            self._column(f"DROP DATABASE {quoted(template)}")

    def clear(self) -> None:
        self.restore(_EMPTY)

    def stop(self) -> None:
        if self._admin:
            with suppress(Error, OSError):
                self._admin.close()
            self._admin = None
        self._host.stop()

    def _url(self, database: str) -> str:
        return f"postgresql://{USER}:{self._password}@{LOOPBACK}:{self._port}/{database}"

    def _live(self) -> list[str]:
        """The store's database, and any more that it has made."""
        return self._column(
            "SELECT datname FROM pg_database "
            "WHERE datallowconn AND NOT datistemplate AND datname != 'postgres'"
        )

    def _clone(self, source: str, name: str, options: str = "") -> None:
        self._column(
            f"CREATE DATABASE {quoted(name)} TEMPLATE {quoted(source)} {self._strategy} {options}"
        )

    def _end_connections(self) -> None:
        """Ends the store's connections and polls. PostgreSQL's own wait has steps of 100 ms."""
        query = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname != 'postgres'"
        deadline = time.monotonic() + SECONDS_TO_ANSWER
        while self._column(query) and time.monotonic() < deadline:
            time.sleep(0.001)

    def _column(self, statement: str) -> list[Any]:
        try:
            self._admin = self._admin or connect(self._url("postgres"))
            return [row[0] for row in self._admin.run(statement) or ()]
        except (Error, OSError) as error:
            raise self._host.broke(error_text(error)) from None


KIND = ServerKind(
    title="PostgreSQL",
    new=PostgresServer,
    debian_package="postgresql",
    to_fetch=to_fetch,
    takes_extensions=True,
)
