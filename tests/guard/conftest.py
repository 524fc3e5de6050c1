import secrets

import pytest
from redis import Redis

from tests.guard.deployments import sql
from tests.guard.memories import Memories
from tests.guard.sessions import Sessions
from tests.guard.threads import Threads
from tests.storage.servers.running import running


@pytest.fixture(autouse=True)
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    for prefix in ("LANGSMITH", "LANGCHAIN"):
        monkeypatch.setenv(f"{prefix}_TRACING_V2", "false")


@pytest.fixture(scope="package")
def postgres_server():
    with running("postgres", ["vector"]) as server:
        yield server


@pytest.fixture(scope="package")
def redis_server():
    with running("redis") as server:
        yield server


@pytest.fixture
def empty(request, tmp_path):
    """Makes an empty database of a kind, and gives its path or URL."""

    def make(kind):
        name = f"db{secrets.token_hex(6)}"
        if kind == "postgres":
            url = request.getfixturevalue("postgres_server").url
            sql(url, f"CREATE SCHEMA {name}")
            return f"{url}?options=-csearch_path%3D{name}"
        if kind == "redis":
            url = request.getfixturevalue("redis_server").url
            with Redis.from_url(url) as client:
                client.flushall()
            return url
        return str(tmp_path / name)

    return make


@pytest.fixture
def locations(request, empty):
    parameters = request.node.callspec.params if hasattr(request.node, "callspec") else {}
    kinds = next(filter(None, map(parameters.get, ("threads", "sessions", "memories"))), "sqlite")
    store, _, heads = kinds.removesuffix(" async").partition("+")
    return empty(store), empty(heads or "sqlite")


@pytest.fixture
async def threads(request, locations):
    async with Threads(*locations, "async" in getattr(request, "param", "")) as deployment:
        yield deployment


@pytest.fixture
async def sessions(locations):
    async with Sessions(*locations) as deployment:
        yield deployment


@pytest.fixture
async def memories(request, locations):
    async with Memories(*locations, "async" in getattr(request, "param", "")) as deployment:
        yield deployment
