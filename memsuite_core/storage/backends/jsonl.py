"""JSON Lines: a record on each line or, with `table`, a list of them inside each line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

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
from memsuite_core.storage.paths import StoreFiles
from memsuite_core.storage.values import fields, json_text
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import suggest


@dataclass
class _Line:
    text: str
    ending: str

    @property
    def is_json(self) -> bool:
        try:
            json_text.parse(self.text)
        except json_text.TooDeep as error:
            raise StorageError(f"in a line of JSON, {error}") from None
        except ValueError:
            return False
        return True


class _LinesDriver(Driver):
    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert layout.path
        self._files = StoreFiles(access.folder, layout.path)
        self._layout = layout
        self._has_seen_json = False

    def _read(self, file: str) -> list[_Line]:
        # Not splitlines(): a JSON string may hold characters that it takes for line ends.
        parts = re.split(r"(\r?\n)", serialised.to_text(self._files.read(file)))
        lines = map(_Line, parts[::2], [*parts[1::2], ""])
        return [line for line in lines if line.text or line.ending]

    def _write(self, file: str, lines: Sequence[_Line]) -> None:
        self._files.write(file, serialised.to_bytes("".join(n.text + n.ending for n in lines)))

    def _json_lines(self, file: str) -> list[tuple[int, str]]:
        lines = self._read(file)
        found = [(number, line.text) for number, line in enumerate(lines) if line.is_json]
        # After a wipe, a header may be all that is left.
        self._has_seen_json |= bool(found)
        if not self._has_seen_json and any(line.text.strip() for line in lines):
            raise LayoutError("kind", f"no line of {file} is JSON. Try the kind json or files.")
        return found


class RecordPerLine(_LinesDriver):
    def load(self) -> list[Record]:
        return [
            serialised.from_json(text, file, number, owner)
            for file, owner in self._files.matches()
            for number, text in self._json_lines(file)
        ]

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        for file, held in serialised.changed_places(loaded, records).items():
            old = self._read(str(file))
            ending = next((line.ending for line in old if line.ending), "\n")
            lines = {number: line for number, line in enumerate(old) if not line.is_json}
            appended, last_number = list[_Line](), -1
            for record in held:
                line = _Line(serialised.as_text(record), ending)
                number = record.handle
                in_place = isinstance(number, int) and last_number < number < len(old)
                if isinstance(number, int) and in_place and number not in lines and not appended:
                    lines[number], last_number = _Line(line.text, old[number].ending), number
                else:
                    appended.append(line)
            new = [lines[number] for number in sorted(lines)] + appended
            for line in new:
                line.ending = line.ending or ending
            if new and old and not old[-1].ending:
                new[-1].ending = ""
            self._write(str(file), new)


class ListPerLine(_LinesDriver):
    """The JSON lines of a file are handled as the items of one array."""

    def load(self) -> list[Record]:
        path = self._layout.table or ""
        table = ListPath(("*", *path.split(".")), self._layout.context)
        records, known_paths, found_any = [], list[str](), False
        for file, owner in self._files.matches():
            values = [_bare(text) for _, text in self._json_lines(file)]
            known_paths += (known for value in values for known in fields.paths(value))
            array = _array(values)
            try:
                lists = table.lists(array)
            except json_text.TooDeep as error:  # the array adds a level
                raise StorageError(f"in {file}, {error}") from None
            for found in lists:
                records += records_in(array, found, Place(file, found.route, table), owner)
                found_any = True
        if not found_any:
            hint = suggest(path, known_paths)
            raise StorageMissing("table", f"no line has a list at '{path}'. {hint}")
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        for place, held in serialised.changed_places(loaded, records).items():
            assert isinstance(place, Place)
            lines = self._read(place.file)
            old = [line for line in lines if line.is_json]
            array = _array([_bare(line.text) for line in old])
            array = place.table.with_records(array, place.route, held)
            new = [array[item.start : item.end] for item in json_text.members(array, 0)]
            for line, value in zip(old, new, strict=False):
                line.text = line.text.replace(_bare(line.text), value, 1)
            for value in new[len(old) :]:
                ending = lines[-1].ending if lines else "\n"
                if lines:
                    lines[-1].ending = ending or lines[0].ending or "\n"
                lines.append(_Line(value, ending))
            self._write(place.file, lines)


def _bare(line: str) -> str:
    return line.lstrip("\ufeff").strip()


def _array(values: Sequence[str]) -> str:
    return f"[{','.join(values)}]"


def _driver(layout: Layout, access: StorageAccess) -> Driver:
    return ListPerLine(layout, access) if layout.table else RecordPerLine(layout, access)


KIND = StorageKind(title="files", driver=_driver, required_keys=("path",))
