"""JSON Lines: a record on each line or, with `table`, a list of them inside each line."""

from memsuite_core.storage import serialised
from memsuite_core.storage.backends._folder import FolderBackend
from memsuite_core.storage.contents import (
    Contents,
    Entry,
    LayoutError,
    StorageError,
    StorageMissing,
)
from memsuite_core.storage.folder.formats import Line, Lines, as_array, split_lines
from memsuite_core.storage.folder.json_lists import ListPath
from memsuite_core.storage.values import fields, json_text
from memsuite_core.util.errors import suggest


class JsonLinesBackend(FolderBackend):
    _has_seen_json = False

    def load(self) -> Contents:
        contents, known_paths, found_any = Contents(), list[str](), False
        table = self._layout.table
        for name, owner in self._files.matches():
            lines = split_lines(self._files.read(name))
            whole_lines = self._json_lines(name, lines, owner)
            if not table:
                contents.entries += whole_lines
                continue
            known_paths += (path for line in whole_lines for path in fields.paths(line.fields))
            path, array = ListPath(("*", *table.split(".")), self._layout.context), as_array(lines)
            try:
                lists = path.lists(array)
            except json_text.TooDeep as error:  # the array adds a level
                raise StorageError(f"in {name}, {error}") from None
            for found in lists:
                contents.entries += Lines(path).members(name, array, found, owner)
                found_any = True
        if table and not found_any:
            hint = suggest(table, known_paths)
            raise StorageMissing("table", f"no line has a list at '{table}'. {hint}")
        return contents

    def _json_lines(self, name: str, lines: list[Line], owner: str | None) -> list[Entry]:
        found, form = [], Lines()
        for number, line in enumerate(lines):
            try:
                body = serialised.from_json(line.text)
            except json_text.TooDeep as error:
                raise StorageError(f"in a line of JSON, {error}") from None
            except ValueError:
                continue
            found.append(Entry("", name, (), number, **body, owner=owner, form=form))
        # After a wipe, a header may be all that is left.
        self._has_seen_json |= bool(found)
        if not self._has_seen_json and any(line.text.strip() for line in lines):
            raise LayoutError("kind", f"no line of {name} is JSON. Try the kind json or files.")
        return found


BACKEND = JsonLinesBackend
