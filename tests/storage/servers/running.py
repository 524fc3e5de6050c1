"""Real servers for tests, and plain clients for looking into them."""

from contextlib import contextmanager
from pathlib import Path

from redis import Redis

from memsuite_core.storage.backends.mongodb import mongodb_client
from memsuite_core.storage.backends.postgres.client import connect
from memsuite_core.storage.kinds import SERVER_KINDS
from memsuite_core.util.processes.workspace import Workspace
from tests.support.targets import write_target

LAYOUTS = {
    "mongodb": {"table": "notes", "context": "owner", "order": "made", "content": "body"},
    "postgres": {"table": "notes", "context": "owner", "order": "n", "content": "body"},
    "redis": {"path": "notes:{context}"},
}


def server_target(folder, kind, layout=None, **keys):
    """A target for stores.Paused."""
    storage = {"kind": kind, **LAYOUTS[kind], **(layout or {})}
    file = write_target(folder, None, storage=storage, **keys)
    adapter = f"adapter: {Path(__file__).with_name('stores.py')}:Paused\n"
    file.write_text(file.read_text() + adapter)
    return file


@contextmanager
def running(kind, extensions=()):
    with Workspace() as workspace:
        server = SERVER_KINDS[kind].new(workspace)
        try:
            server.start(extensions)
            yield server
        finally:
            server.stop()


def sql(url, statements, **parameters):
    with connect(url) as database:
        return database.run(statements, **parameters)


def mongo_client(url):
    return mongodb_client.connect(url)


def redis_client(url):
    return Redis.from_url(url, protocol=2)
