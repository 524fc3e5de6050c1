"""The forms in which a file holds entries. An edit keeps every byte that it does not change."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from memsuite_core.storage import serialised
from memsuite_core.storage.contents import WHOLE_VALUE, Entry, changed_groups
from memsuite_core.storage.folder.files import StoreFiles
from memsuite_core.storage.folder.json_lists import Container, ListPath, arranged, with_entries
from memsuite_core.storage.serialised import to_bytes, to_text
from memsuite_core.storage.values import json_text

SETTING = re.compile(r"\s*([A-Za-z_][\w.-]*)\s*(?:=|:\s)\s*(\S.*)")


class Format(ABC):
    """An entry of the store folder has one of these as its `form`."""

    @abstractmethod
    def save(
        self, files: StoreFiles, name: str, loaded: Sequence[Entry], wanted: Sequence[Entry]
    ) -> None:
        """As `Backend.save`, for one file."""

    def drop(self, files: StoreFiles, sample: Entry) -> None:
        files.path(sample.name).unlink()


class Whole(Format):
    """The file is one entry."""

    def entry(self, name: str, data: bytes, owner: str | None = None) -> Entry:
        body = serialised.from_bytes(data)
        return Entry("", name, (), None, **body, is_whole=True, owner=owner, form=self)

    def save(
        self, files: StoreFiles, name: str, loaded: Sequence[Entry], wanted: Sequence[Entry]
    ) -> None:
        if wanted:
            files.write(name, to_bytes(serialised.as_text(wanted[-1])))
        else:
            self.drop(files, loaded[0])


@dataclass(frozen=True)
class Separated(Format):
    """Entries with a fixed text between them."""

    separator: bytes

    def entries(self, name: str, data: bytes, owner: str | None) -> Iterator[Entry]:
        for number, part in enumerate(self._split(data)[0]):
            yield Entry("", name, (), number, **serialised.from_bytes(part), owner=owner, form=self)

    def save(
        self, files: StoreFiles, name: str, loaded: Sequence[Entry], wanted: Sequence[Entry]
    ) -> None:
        parts = [to_bytes(serialised.as_text(entry)) for entry in wanted]
        ending = self._split(files.read(name))[1] if parts else b""
        files.write(name, self.separator.join(parts) + ending)

    def _split(self, data: bytes) -> tuple[list[bytes], bytes]:
        """The entries, and the separator or newline that ends the file."""
        ending = next(end for end in (self.separator, b"\n", b"") if data.endswith(end))
        body = data.removesuffix(ending)
        return (body.split(self.separator) if body else []), ending


@dataclass(frozen=True, eq=False)
class Json(Format):
    """Entries are the members of arrays and objects in one document."""

    path: ListPath | None = None
    """The layout's way to the entries. None where their routes are plain keys and indexes."""
    sources: tuple[str, ...] = ()

    def members(self, name: str, text: str, found: Container, owner: str | None) -> list[Entry]:
        form, owner = replace(self, sources=found.sources), found.owner or owner
        entries = []
        for member in json_text.members(text, found.start):
            body = serialised.from_json(member.source)
            entries.append(Entry("", name, found.route, member.key, **body, owner=owner, form=form))
        return entries

    def save(
        self, files: StoreFiles, name: str, loaded: Sequence[Entry], wanted: Sequence[Entry]
    ) -> None:
        text = to_text(files.read(name)) or _empty_for([*wanted[0].route, wanted[0].key][0])
        files.write(name, to_bytes(_edited_json(text, loaded, wanted)))


class Line(NamedTuple):
    text: str
    ending: str


@dataclass(frozen=True, eq=False)
class Lines(Json):
    """A line is an entry, or is JSON that holds some. Their routes then start with the line."""

    delimiter: str | None = None
    """It stands between the columns of each line."""
    has_settings: bool = False
    """A line such as `name = value` has that one field."""
    data: bytes = b""
    """The file as it was read."""

    def entry(self, name: str, number: int, line: str) -> Entry:
        """For a line that is not JSON."""
        if self.delimiter:
            fields = {f"column{n}": part for n, part in enumerate(line.split(self.delimiter), 1)}
        elif self.has_settings and (setting := SETTING.fullmatch(line)):
            fields = {setting[1]: setting[2]}
        else:
            return Entry("", name, (), number, {WHOLE_VALUE: line}, form=self)
        return Entry("", name, (), number, fields, source=line, form=self)

    def save(
        self, files: StoreFiles, name: str, loaded: Sequence[Entry], wanted: Sequence[Entry]
    ) -> None:
        old = split_lines(files.read(name))
        model = old or split_lines(self.data)
        ending = next((line.ending for line in model if line.ending), "\n")
        new = _edited_inside(old, *([e for e in each if e.route] for each in (loaded, wanted)))

        def piece(entry: Entry, replaced: Line | None) -> Line:
            return Line(entry.form.text_of(entry), replaced.ending if replaced else "")

        loaded, wanted = ([e for e in each if not e.route] for each in (loaded, wanted))
        new = [Line(text, its or ending) for text, its in arranged(new, loaded, wanted, piece)]
        if new and model and not model[-1].ending:
            new[-1] = Line(new[-1].text, "")
        files.write(name, to_bytes("".join(text + its for text, its in new)))

    def text_of(self, entry: Entry) -> str:
        source = entry.source or ""
        if self.delimiter:
            return self.delimiter.join(map(str, entry.fields.values()))
        if not (self.has_settings and (setting := SETTING.fullmatch(source))):
            return serialised.as_text(entry)
        if setting[1] not in entry.fields:
            return serialised.as_text(replace(entry, source=None))
        return f"{source[: setting.start(2)]}{entry.fields[setting[1]]}"


def split_lines(data: bytes) -> list[Line]:
    # Not splitlines(): a JSON string may hold characters that it takes for line ends.
    parts = re.split(r"(\r?\n)", to_text(data))
    return [line for line in map(Line, parts[::2], [*parts[1::2], ""]) if any(line)]


def as_array(lines: Sequence[Line]) -> str:
    """A JSON array with an item for each line. A line that holds no array or object is null."""
    values = (
        _bare(line) if json_text.parse_container(_bare(line)) is not None else "null"
        for line in lines
    )
    return f"[{','.join(values)}]"


def _bare(line: Line) -> str:
    return line.text.lstrip("\ufeff").strip()


def _edited_inside(
    lines: list[Line], loaded: Sequence[Entry], wanted: Sequence[Entry]
) -> list[Line]:
    if list(loaded) == list(wanted):
        return lines
    array = _edited_json(as_array(lines), loaded, wanted)
    values = [item.source for item in json_text.members(array, 0)]
    kept = (
        line if value == "null" else Line(line.text.replace(_bare(line), value, 1), line.ending)
        for line, value in zip(lines, values, strict=False)
    )
    return [*kept, *(Line(value, "") for value in values[len(lines) :])]


def _edited_json(text: str, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> str:
    groups = changed_groups(loaded, wanted, lambda entry: entry.route)
    # The deepest go first, since an edit further up may shift their indexes.
    for route in sorted(groups, key=len, reverse=True):
        before, after = groups[route]
        sample = (after or before)[0]
        path = sample.form.path or ListPath(tuple(map(str, route)))
        sources = sample.form.sources or list(map(_empty_for, [*route[1:], sample.key]))
        text, start = path.find_or_make(text, route, sources)
        text = with_entries(text, start, before, after)
    return text


def _empty_for(step: object) -> str:
    return "{}" if isinstance(step, str) else "[]"
