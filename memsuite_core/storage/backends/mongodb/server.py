"""A throwaway MongoDB. A copy of its data is each collection's definition and documents.

It is a replica set of one, because a lone server refuses transactions and change streams.
"""

import os
import re
import secrets
import signal
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from pymongo import MongoClient
from pymongo.collection import Collection
from pymongo.errors import OperationFailure, PyMongoError

from memsuite_core.storage.backends._host import (
    LOOPBACK,
    SECONDS_TO_ANSWER,
    Program,
    ServerHost,
    anyone_can_run,
)
from memsuite_core.storage.backends.mongodb import mongodb_client
from memsuite_core.store.server import Server, ServerKind
from memsuite_core.util.processes.interrupts import raise_if_interrupted
from memsuite_core.util.processes.workspace import Workspace

_PROGRAM = Program(
    names=("mongod",),
    conda_package="mongodb",
    if_missing=(
        "this target needs MongoDB, and `mongod` is not on PATH. Install it with "
        "`memsuite install --servers TARGET` or `micromamba install -c conda-forge mongodb`."
    ),
)
_USER = "memsuite"
_OPTIONS = (
    f"--bind_ip={LOOPBACK}",
    "--nounixsocket",
    "--quiet",
    f"--replSet={_USER}",
    "--oplogSize=64",
    "--wiredTigerCacheSizeGB=0.25",
    "--wiredTigerEngineConfigString=log=(prealloc=false,file_max=10MB)",
    "--setParameter=diagnosticDataCollectionEnabled=false",
    "--setParameter=ttlMonitorEnabled=false",  # a late trial must find what an early one did
    "--setParameter=scramSHA256IterationCount=5000",  # the least; every phase logs in
)
_WHERE_KNOWN = {"minSnapshotHistoryWindowInSeconds": 0, "indexBuildMinAvailableDiskSpaceMB": 0}
"""Not every release has these, and an unknown one on the command line is fatal."""
_NO_ROUTINE_LINE = re.compile(r'^(?!.*"s":"[IWD])')


class _Definition(NamedTuple):
    options: Mapping[str, Any]
    indexes: list[Mapping[str, Any]]


class _Copied(NamedTuple):
    definition: _Definition
    documents: list[bytes] | None
    """None for a view."""


class MongoServer(Server):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._host: ServerHost | None = None
        self._admin: MongoClient[Any] | None = None

    def start(self, extensions: Sequence[str] = ()) -> None:
        program = _PROGRAM.find()
        as_nobody = os.geteuid() == 0 and anyone_can_run(program)
        host = self._host = ServerHost(self._workspace, "MongoDB", as_nobody, _NO_ROUTINE_LINE)
        key_file = host.write("key", secrets.token_hex(24))  # with one, clients must log in too
        files = [f"--dbpath={host.folder}", f"--keyFile={key_file}"]
        port = host.serve(
            lambda port: [program, f"--port={port}", *files, *_OPTIONS],
            "Waiting for connections",
            signal.SIGKILL,
        )
        address, password = f"{LOOPBACK}:{port}", secrets.token_hex(24)
        self.url = (
            f"mongodb://{_USER}:{password}@{address}/{mongodb_client.DATABASE}"
            "?authSource=admin&directConnection=true"
        )
        with self._reporting(), mongodb_client.connect(_without_a_user(address)) as first:
            _become_primary(first, address)
            first.admin.command(
                "createUser", _USER, pwd=password, roles=["root"], mechanisms=["SCRAM-SHA-256"]
            )
        self._admin = mongodb_client.connect(self.url)
        with self._client() as client:
            for name, value in _WHERE_KNOWN.items():
                with suppress(OperationFailure):
                    client.admin.command({"setParameter": 1, name: value})

    def copy(self) -> dict[str, _Copied]:
        with self._client() as client:
            return {
                collection.full_name: _copied(collection, listed)
                for collection, listed in mongodb_client.collections(client)
            }

    def restore(self, copy: object) -> None:
        """Keeps each collection whose definition is unchanged, since making one is slow."""
        assert isinstance(copy, dict)
        with self._client() as client:
            _end_transactions(client)
            kept = {}
            for collection, listed in mongodb_client.collections(client):
                now, then = _copied(collection, listed), copy.get(collection.full_name)
                if then and repr(then.definition) == repr(now.definition):
                    kept[collection.full_name] = now.documents
                else:
                    collection.drop()
            for full_name, then in copy.items():
                database, _, name = full_name.partition(".")
                if full_name not in kept:
                    _create(client[database][name], then.definition)
                if then.documents is not None and then.documents != kept.get(full_name, []):
                    mongodb_client.refill(client[database][name], then.documents)

    def clear(self) -> None:
        self.restore({})

    def stop(self) -> None:
        if self._admin is not None:
            self._admin.close()
            self._admin = None
        if self._host:
            self._host.stop()

    @contextmanager
    def _client(self) -> Iterator[MongoClient[Any]]:
        assert self._admin is not None
        with self._reporting():
            yield self._admin

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        assert self._host
        try:
            yield
        except PyMongoError as error:
            raise self._host.broke(mongodb_client.error_text(error).rstrip(".")) from None


def _without_a_user(address: str) -> str:
    """Until it has a user, a server lets a client on loopback set it up, and do nothing else."""
    return f"mongodb://{address}/?directConnection=true"


def _become_primary(client: MongoClient[Any], address: str) -> None:
    members = [{"_id": 0, "host": address}]
    client.admin.command(
        "replSetInitiate",
        {"_id": _USER, "members": members, "writeConcernMajorityJournalDefault": False},
    )
    deadline = time.monotonic() + SECONDS_TO_ANSWER
    while not client.admin.command("hello")["isWritablePrimary"] and time.monotonic() < deadline:
        raise_if_interrupted()
        time.sleep(0.01)


def _end_transactions(client: MongoClient[Any]) -> None:
    """A transaction that a store's process left open would hold its locks for a minute."""
    if client.admin.command("serverStatus")["transactions"]["currentOpen"]:
        with suppress(OperationFailure):  # the command may end its own session too
            client.admin.command("killAllSessions", [])


def _copied(collection: Collection[Any], listed: Mapping[str, Any]) -> _Copied:
    if listed["type"] == "view":
        return _Copied(_Definition(listed["options"], []), None)
    indexes = sorted(collection.list_indexes(), key=lambda index: index["name"])
    added: list[Mapping[str, Any]] = [each for each in indexes if each["key"] != {"_id": 1}]
    return _Copied(_Definition(listed["options"], added), mongodb_client.documents(collection))


def _create(collection: Collection[Any], definition: _Definition) -> None:
    collection.database.command({"create": collection.name, **definition.options})
    if definition.indexes:
        collection.database.command("createIndexes", collection.name, indexes=definition.indexes)


KIND = ServerKind(
    title="MongoDB",
    new=MongoServer,
    debian_package=None,
    to_fetch=_PROGRAM.to_fetch,
)
