"""Who can reach a running server, and its copies."""

import socket
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from pg8000.native import DatabaseError
from pymongo.errors import OperationFailure
from redis import AuthenticationError

from memsuite_core.storage.backends import _host
from memsuite_core.storage.backends.postgres.client import connect
from tests.storage.servers.running import mongo_client, redis_client, running, sql
from tests.support.leftovers import processes_in

pytestmark = pytest.mark.slow

LISTENING = "0A"
LOOPBACK_IN_PROC = "0100007F"


@pytest.fixture(scope="module", params=["mongodb", "postgres", "redis"])
def server(request):
    with running(request.param) as server:
        yield server


def put(url, name):
    """In a database of its own too, since a store may make more than the one it is given."""
    if url.startswith("redis"):
        for address in (url, url.removesuffix("0") + "3"):
            with redis_client(address) as client:
                client.set(name, "x", ex=9000)
    elif url.startswith("mongodb"):
        with mongo_client(url) as client:
            for database in ("store", "other"):
                client[database].names.insert_one({"name": name})
    else:
        sql(url, f"CREATE TABLE {name} ()")
        sql(url, f"CREATE DATABASE {name}")


def held(url):
    if url.startswith("redis"):
        with redis_client(url) as first, redis_client(url.removesuffix("0") + "3") as other:
            return sorted(
                k.decode() for c in (first, other) for k in c.scan_iter() if c.ttl(k) > 8000
            )
    if url.startswith("mongodb"):
        with mongo_client(url) as client:
            return [each["name"] for d in ("store", "other") for each in client[d].names.find()]
    rows = sql(
        url,
        "SELECT tablename FROM pg_tables WHERE schemaname = 'public' UNION ALL SELECT datname "
        "FROM pg_database WHERE datallowconn AND datname NOT IN ('store', 'postgres', 'template1')",
    )
    return sorted(name for (name,) in rows)


def test_a_copy_can_be_restored_again_and_again(server):
    put(server.url, "kept")
    copy = server.copy()

    for _ in range(2):
        put(server.url, "later")
        server.restore(copy)
        assert held(server.url) == ["kept", "kept"]
    server.clear()
    assert held(server.url) == []
    server.restore(copy)
    server.discard(copy)
    assert held(server.url) == ["kept", "kept"]


def test_it_listens_on_loopback_alone(server):
    port = f"{urlsplit(server.url).port:04X}"
    tables = [path.read_text().splitlines()[1:] for path in Path("/proc/net").glob("tcp*")]
    sockets = [line.split() for table in tables for line in table]

    listening = [each[1] for each in sockets if each[3] == LISTENING and each[1].endswith(port)]

    assert listening == [f"{LOOPBACK_IN_PROC}:{port}"]


def test_it_needs_the_password_which_no_command_line_shows(server):
    password = urlsplit(server.url).password

    with pytest.raises(
        (AuthenticationError, DatabaseError, OperationFailure), match=r"password|Authentication"
    ):
        held(server.url.replace(password, "wrong"))

    assert len(password) >= 32
    assert processes_in(password) == []


def test_postgres_opens_no_socket_file_and_outlasts_a_connection_left_open():
    with running("postgres") as server:
        left_open = connect(server.url)
        left_open.run("BEGIN; CREATE TABLE unfinished ()")

        server.restore(server.copy())

        assert held(server.url) == []
        assert sql(server.url, "SHOW unix_socket_directories") == [[""]]


@pytest.mark.parametrize("kind", ["mongodb", "postgres", "redis"])
def test_a_port_that_was_taken_meanwhile_is_given_up(kind, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        ports = iter([squatter.getsockname()[1], _host._free_port()])
        monkeypatch.setattr(_host, "_free_port", ports.__next__)

        with running(kind) as server:
            assert urlsplit(server.url).port != squatter.getsockname()[1]
            assert held(server.url) == []
