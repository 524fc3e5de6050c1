import json
from pathlib import Path

from memsuite_core.storage.backends.interface import Backend
from memsuite_core.storage.contents import Contents, Entry


class ShelfBackend(Backend):
    name = "shelf"

    def load(self):
        notes = json.loads(Path(self._access.url).read_text())
        return Contents([Entry(self.name, "notes", (), *each) for each in enumerate(notes)])

    def save(self, loaded, wanted):
        Path(self._access.url).write_text(json.dumps([entry.fields for entry in wanted]))


BACKEND = ShelfBackend
