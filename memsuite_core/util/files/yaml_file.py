"""YAML in which every scalar stays text, so that the version 1.10 is not the number 1.1.

The models convert text to numbers, flags and dates. A key with no value counts as absent.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from yaml.reader import Reader

from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.document import Document, KeyPath, brief
from memsuite_core.util.files.text import NotText, read_text

_NULLS = {"", "~", "null", "Null", "NULL"}
_MERGE_KEY = "<<"
_MARKDOWN_FENCE = re.compile("^```", re.MULTILINE)
_BEFORE_THE_VALUE = re.compile(r"^[ \xa0-]*(\w+:[ \xa0]+)?", re.MULTILINE)


def read_yaml_text(path: Path) -> str:
    text = read_text(path, limits.YAML_BYTES)
    if found := Reader.NON_PRINTABLE.search(text):
        cause = f"this line holds the control character U+{ord(found[0]):04X}"
        raise NotText(path, text[: found.start()], cause)
    return text


def with_plain_spaces(text: str) -> str:
    """Text that is pasted from a web page has no-break spaces where YAML needs plain ones."""
    return _BEFORE_THE_VALUE.sub(lambda found: found[0].replace("\xa0", " "), text)


def read_yaml(path: Path) -> Document:
    text = with_plain_spaces(read_yaml_text(path))
    try:
        return _Builder(path, yaml.parse(text, yaml.BaseLoader)).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = (
            f"{brief(error.problem, 200)}. Indent with spaces, and put quotes around a value that "
            "holds ': ' or brackets, or starts with a symbol."
        )
        if fence := _MARKDOWN_FENCE.search(text):
            line = text.count("\n", 0, fence.start()) + 1
            advice = "this line is a Markdown fence. Delete each line that starts with ```."
        raise UsageError(f"{path}:{line}: this is not valid YAML: {advice}") from None


class _Builder:
    """Builds values from parser events, counting as it goes so that no input can blow up."""

    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._path = path
        self._events = events
        self._lines: dict[KeyPath, int] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = 0
        self._characters = 0

    def document(self) -> Document:
        data = None
        for event in self._events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            value = self._value(event, ())
            if value is not None and data is not None:
                raise self._problem(event, "a second document starts here. Keep one to a file.")
            data = data if value is None else value
        if data is None:
            raise UsageError(f"{self._path}: the file is empty.")
        return Document(self._path, data, self._lines)

    def _value(self, event: Any, key: KeyPath) -> Any:
        if len(key) > limits.NESTING:
            raise self._problem(event, f"nesting is deeper than the limit of {limits.NESTING}.")
        self._lines.setdefault(key, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._problem(
                    event, f"*{brief(event.anchor)} names no anchor. Quote the value."
                )
            value, values, characters = self._anchors[str(event.anchor)]
            self._count(event, values, characters)
            return value
        values, characters = self._values, self._characters
        self._count(event, 1, len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            if "\0" in event.value:
                raise self._problem(event, "a value holds a NUL character. Remove it.")
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*key, n)) for n, item in enumerate(self._children())]
        else:
            value = self._mapping(key, may_be_placeholder=bool(event.flow_style and key[1:]))
        if event.anchor:
            sizes = self._values - values, self._characters - characters
            self._anchors[event.anchor] = (value, *sizes)
        return value

    def _mapping(self, key: KeyPath, may_be_placeholder: bool) -> dict[str, Any] | str:
        entries: dict[str, Any] = {}
        for event in self._children():
            line = event.start_mark.line + 1
            if not isinstance(event, yaml.ScalarEvent):
                raise self._problem(event, "a key must be text. Quote a value that starts with {.")
            name = event.value
            self._count(event, 0, len(name))
            if name in entries:
                first = self._lines[(*key, name)]
                raise self._problem(
                    event, f"duplicate key '{brief(name)}' (line {first}). Keep one."
                )
            self._lines[(*key, name)] = line
            value = next(self._events)
            may_be_placeholder &= value.start_mark.index == value.end_mark.index  # nothing is typed
            entries[name] = self._value(value, (*key, name))
        if may_be_placeholder and list(entries.values()) == [None] and name.isidentifier():
            return f"{{{name}}}"  # YAML takes an unquoted {store} for a key with no value
        if isinstance(entries.get(_MERGE_KEY), dict):
            entries = entries.pop(_MERGE_KEY) | entries
        return {name: value for name, value in entries.items() if value is not None}

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        for what, number, limit in (
            ("values", self._values, limits.YAML_VALUES),
            ("characters", self._characters, limits.YAML_CHARACTERS),
        ):
            if number > limit:
                message = f"more {what} than the limit of {limit:,}, aliases included."
                raise self._problem(event, message)

    def _problem(self, event: Any, message: str) -> UsageError:
        return UsageError(f"{self._path}:{event.start_mark.line + 1}: {message}")
