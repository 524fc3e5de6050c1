"""Records in a JSON document: the items of an array, or the values of an object."""

from memsuite_core.storage.backends._folder import FolderBackend
from memsuite_core.storage.contents import Contents, LayoutError, StorageError, StorageMissing
from memsuite_core.storage.folder.formats import Json
from memsuite_core.storage.folder.json_lists import ListPath
from memsuite_core.storage.serialised import to_text
from memsuite_core.storage.values import fields, json_text
from memsuite_core.target.layout import CONTEXT
from memsuite_core.util.errors import suggest


class JsonBackend(FolderBackend):
    def load(self) -> Contents:
        contents, known_paths, found_any = Contents(), list[str](), False
        for name, owner in self._files.matches():
            text = to_text(self._files.read(name))
            try:
                document = json_text.parse(text)
            except json_text.TooDeep as error:
                raise StorageError(f"in {name}, {error}") from None
            except ValueError as error:
                message = f"{name} is not JSON ({error}). For one value a line, use jsonl."
                raise LayoutError("kind", message) from None
            known_paths += fields.paths(document)
            path = ListPath(tuple(self._steps(document)), self._layout.context)
            for found in path.lists(text):
                contents.entries += Json(path).members(name, text, found, owner)
                found_any = True
        if not found_any:
            table = self._layout.table or ""
            hint = suggest(table, known_paths)
            raise StorageMissing("table", f"there is no list of records at '{table}'. {hint}")
        return contents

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


BACKEND = JsonBackend
