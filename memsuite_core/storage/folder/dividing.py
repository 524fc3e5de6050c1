"""Divides a file into entries by what it turns out to be, with no layout to go by."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from memsuite_core.storage import serialised
from memsuite_core.storage.contents import Entry, Route
from memsuite_core.storage.folder.formats import SETTING, Json, Lines, Whole, split_lines
from memsuite_core.storage.names import Names
from memsuite_core.storage.values import json_text
from memsuite_core.util import limits

_FEWEST_IN_A_COLLECTION = 4
_DEEPEST = 8
_MOST_WORDS_IN_A_ROW = 5

Divided = set[tuple[str, ...]]
"""The routes, as patterns, of the arrays and objects whose members are entries."""


class ParsedFile:
    """A JSON document; lines of JSON, settings, columns or text; or else one whole value."""

    def __init__(self, name: str, data: bytes, names: Names) -> None:
        self._name, self._data, self._names = name, data, names
        self._document: Any = None
        self._lines: list[str] = []
        try:
            self._text = text = data.decode()
        except UnicodeDecodeError:
            return
        # A log of one line so far is still a log.
        is_one_line = text.count("\n") == 1 and text.endswith("\n") and not name.endswith(".json")
        if not is_one_line:
            self._document = json_text.parse_container(text.removeprefix("\ufeff"))
        has_lines = 0 < text.count("\n") <= limits.WALK_ROWS or SETTING.fullmatch(text)
        if self._document is None and has_lines:
            self._lines = [line.text for line in split_lines(data)]
        self._values = list(map(json_text.parse_container, self._lines))

    def collections(self) -> Divided:
        """The containers of many like things, or of one for each context, and all above them."""
        return self._collections(self._values if self._lines else self._document, ())

    def entries(self, divided: Divided) -> Iterator[Entry]:
        if self._document is not None:
            whole = Whole().entry(self._name, b"")
            whole = replace(whole, **serialised.from_json(self._text))
            yield from self._divide(whole, self._document, (), divided, Json())
        elif not self._lines:
            yield Whole().entry(self._name, self._data)
        else:
            is_json = any(self._values)
            delimiter = None if is_json else _delimiter(self._lines)
            form = Lines(delimiter=delimiter, has_settings=not is_json, data=self._data)
            for number, (line, value) in enumerate(zip(self._lines, self._values, strict=True)):
                if value:
                    entry = Entry(
                        "", self._name, (), number, **serialised.from_json(line), form=form
                    )
                    yield from self._divide(entry, value, (number,), divided, form)
                else:
                    yield form.entry(self._name, number, line)

    def _divide(
        self, entry: Entry, value: Any, route: Route, divided: Divided, form: Json
    ) -> Iterator[Entry]:
        """The entry itself, or its members if it is a collection. `route` leads into it."""
        if not isinstance(value, dict | list) or self._names.route(route) not in divided:
            yield entry
            return
        text = entry.source or ""
        for member in json_text.members(text, json_text.first_token(text)):
            body = serialised.from_json(member.source)
            inner = Entry("", self._name, route, member.key, **body, form=form)
            yield from self._divide(inner, member.value, (*route, member.key), divided, form)

    def _collections(self, tree: Any, route: Route) -> Divided:
        if not isinstance(tree, dict | list) or len(route) > _DEEPEST:
            return set()
        found: Divided = set()
        for key, member in tree.items() if isinstance(tree, dict) else enumerate(tree):
            found |= self._collections(member, (*route, key))
        if found or self._is_collection(tree):
            found.add(self._names.route(route))
        return found

    def _is_collection(self, tree: dict[str, Any] | list[Any]) -> bool:
        if isinstance(tree, dict):
            return bool(tree) and 2 * sum(map(self._names.varies, tree)) >= len(tree)
        kinds = set(map(type, tree))
        return len(tree) >= _FEWEST_IN_A_COLLECTION and kinds in ({dict}, {list}, {str})


def _delimiter(lines: list[str]) -> str | None:
    for delimiter in "\t|, ":
        counts = {line.count(delimiter) for line in lines}
        is_prose = delimiter == " " and max(counts) >= _MOST_WORDS_IN_A_ROW
        if len(counts) == 1 and 0 not in counts and not is_prose:
            return None if any(map(SETTING.fullmatch, lines)) else delimiter
    return None
