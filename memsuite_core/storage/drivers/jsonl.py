"""JSON Lines: a record on each line or, with `table`, a list of them inside each line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memsuite_core.errors import suggest
from memsuite_core.storage import fields, json_lists, json_text, serialised
from memsuite_core.storage.interface import Driver, LayoutError, Record, StorageMissing
from memsuite_core.storage.paths import StoreFiles
from memsuite_core.storage.registry import Site
from memsuite_core.target.layout import Layout


@dataclass
class _Line:
    text: str
    ending: str

    @property
    def is_json(self) -> bool:
        try:
            json_text.parse(self.text)
        except (ValueError, RecursionError):
            return False
        return True


class _LinesDriver(Driver):
    def __init__(self, layout: Layout, site: Site) -> None:
        assert layout.path
        self._files = StoreFiles(site.folder, layout.path)
        self._layout = layout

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
        if not found and any(line.text.strip() for line in lines):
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
    def load(self) -> list[Record]:
        table = self._layout.table or ""
        records, known_paths, found_any = [], list[str](), False
        for file, owner in self._files.matches():
            for _, text in self._json_lines(file):
                known_paths += fields.paths(text)
                for found in json_lists.find_lists(text, table.split("."), self._layout.context):
                    place = (file, self._shell(text), found.route)
                    records += json_lists.records_in(text, found, place, owner)
                    found_any = True
        if not found_any:
            hint = suggest(table, known_paths)
            raise StorageMissing("table", f"no line has a list at '{table}'. {hint}")
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        for place, held in serialised.changed_places(loaded, records).items():
            assert isinstance(place, tuple)
            file, shell, route = place
            lines = self._read(file)
            line = next((n for n in lines if n.is_json and self._shell(n.text) == shell), None)
            if line is None:
                line = _Line(shell, lines[-1].ending if lines else "\n")
                if lines:
                    lines[-1].ending = lines[-1].ending or "\n"
                lines.append(line)
            line.text = json_lists.with_records(line.text, route, held)
            self._write(file, lines)

    def _shell(self, text: str) -> str:
        """A line without its records. That names it even after lines above it have gone."""
        table = (self._layout.table or "").split(".")
        for found in reversed(list(json_lists.find_lists(text, table, None))):
            text = json_text.with_members(text, found.start, [])
        return text


def _driver(layout: Layout, site: Site) -> Driver:
    return ListPerLine(layout, site) if layout.table else RecordPerLine(layout, site)


DRIVER = _driver
