"""Records in a JSON document: the items of an array, or the values of an object."""

from collections.abc import Sequence

from memsuite_core.storage import serialised
from memsuite_core.storage.interface import (
    Driver,
    LayoutError,
    Record,
    StorageAccess,
    StorageError,
    StorageKind,
    StorageMissing,
)
from memsuite_core.storage.json_lists import ListPath, Place, records_in
from memsuite_core.storage.paths import CONTEXT, StoreFiles
from memsuite_core.storage.values import fields, json_text
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import suggest


class JsonDriver(Driver):
    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert layout.path
        self._files = StoreFiles(access.folder, layout.path)
        self._layout = layout

    def load(self) -> list[Record]:
        records, known_paths, found_any = [], list[str](), False
        for file, owner in self._files.matches():
            text = serialised.to_text(self._files.read(file))
            try:
                document = json_text.parse(text)
            except json_text.TooDeep as error:
                raise StorageError(f"in {file}, {error}") from None
            except ValueError as error:
                message = f"{file} is not JSON ({error}). For one value a line, use jsonl."
                raise LayoutError("kind", message) from None
            known_paths += fields.paths(document)
            table = ListPath(tuple(self._steps(document)), self._layout.context)
            for found in table.lists(text):
                records += records_in(text, found, Place(file, found.route, table), owner)
                found_any = True
        if not found_any:
            path = self._layout.table or ""
            hint = suggest(path, known_paths)
            raise StorageMissing("table", f"there is no list of records at '{path}'. {hint}")
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        for place, held in serialised.changed_places(loaded, records).items():
            assert isinstance(place, Place)
            first_name = place.route[0].name if place.route else next((r.handle for r in held), 0)
            empty = "{}" if isinstance(first_name, str) else "[]"
            text = serialised.to_text(self._files.read(place.file)) or empty
            text = place.table.with_records(text, place.route, held)
            self._files.write(place.file, serialised.to_bytes(text))

    def _steps(self, document: object) -> list[str]:
        """Without `table`: the document's only list, a list for each context, or the document."""
        if self._layout.table:
            return self._layout.table.split(".")
        if isinstance(document, dict):
            lists = [key for key, value in document.items() if isinstance(value, list)]
            if lists and len(lists) == len(document) and CONTEXT not in str(self._layout.path):
                return ["*" if self._layout.context else CONTEXT]
            if len(lists) == 1:
                return lists
        return []


KIND = StorageKind(title="files", driver=JsonDriver, required_keys=("path",))
