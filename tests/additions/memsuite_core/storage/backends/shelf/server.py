"""The least that can be a server: one JSON file outside the store's folders."""

from pathlib import Path

from memsuite_core.store.server import Server, ServerKind


class ShelfServer(Server):
    def __init__(self, workspace):
        self.url = str(workspace.path / "shelf.json")

    def start(self, extensions=()):
        self.clear()

    def copy(self):
        return Path(self.url).read_text()

    def restore(self, copy):
        Path(self.url).write_text(copy)

    def discard(self, copy):
        pass

    def clear(self):
        self.restore("[]")

    def stop(self):
        pass


KIND = ServerKind(new=ShelfServer, debian_package="shelf-server")
